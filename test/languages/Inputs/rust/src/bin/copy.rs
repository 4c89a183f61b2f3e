//! Returns 14.

#![no_std]
#![no_main]

fn run(packet: &[u8]) -> Option<u32> {
    let length = usize::from(*packet.get(5)?).min(32);
    let mut name = [0u8; 32];
    name[..length].copy_from_slice(packet.get(10..10 + length)?);
    name.iter().copied().max().map(u32::from)
}

programs::program!(run);
