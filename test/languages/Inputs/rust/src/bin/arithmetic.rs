//! Returns 12.

#![no_std]
#![no_main]

const NAMES: [&str; 3] = ["tcp", "udp", "icmp"];

fn run(packet: &[u8]) -> Option<u32> {
    let header: [u8; 8] = *packet.first_chunk()?;
    let rate = (f32::from(header[7]) * 1.5) as i32 / i32::from(header[2]);
    let scaled = u128::from(u64::from_le_bytes(header)).checked_mul(110)? >> 64;
    let name = NAMES[usize::from(header[2])];
    Some(rate as u32 + scaled as u32 + name.len() as u32)
}

programs::program!(run);
