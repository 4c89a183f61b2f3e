//! Returns 35.

#![no_std]
#![no_main]

fn run(packet: &[u8]) -> Option<u32> {
    Some(u32::from(*packet.get(12)?) + u32::from(*packet.get(23)?))
}

programs::program!(run);
