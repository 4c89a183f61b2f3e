//! Returns 48.

#![no_std]
#![no_main]

fn run(packet: &[u8]) -> Option<u32> {
    let (ethernet, rest) = packet.split_first_chunk::<14>()?;
    let (ip, rest) = rest.split_first_chunk::<20>()?;
    Some(u32::from(ethernet[0]) + u32::from(ip[0]) + u32::from(*rest.first()?))
}

programs::program!(run);
