//! Returns 3085.

#![no_std]
#![no_main]

fn run(packet: &[u8]) -> Option<u32> {
    Some(u16::from_be_bytes([packet[12], packet[13]]).into())
}

programs::program!(run);
