//! Returns 9253.

#![no_std]
#![no_main]

fn run(packet: &[u8]) -> Option<u32> {
    let ip = packet.get(14..)?;
    let length = usize::from(ip.get(7)? & 15) * 4;
    let port = ip.get(length..)?.get(2..4)?;
    Some(u16::from_be_bytes(port.try_into().ok()?).into())
}

programs::program!(run);
