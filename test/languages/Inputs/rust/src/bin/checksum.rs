//! Returns 59120.

#![no_std]
#![no_main]

fn run(packet: &[u8]) -> Option<u32> {
    let mut sum: u32 = packet
        .get(14..34)?
        .chunks_exact(2)
        .map(|pair| u32::from(u16::from_be_bytes([pair[0], pair[1]])))
        .sum();
    while sum > 0xffff {
        sum = (sum & 0xffff) + (sum >> 16);
    }
    Some(sum)
}

programs::program!(run);
