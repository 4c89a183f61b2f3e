//! Returns 5.

#![no_std]
#![no_main]

fn run(packet: &[u8]) -> Option<u32> {
    match packet {
        [0xff, ..] => Some(1),
        [0, 1, a, b, ..] => Some(u32::from(*a) + u32::from(*b)),
        [_] => Some(2),
        _ => None,
    }
}

programs::program!(run);
