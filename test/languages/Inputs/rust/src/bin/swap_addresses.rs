//! Returns 600.

#![no_std]
#![no_main]

fn run(packet: &mut [u8]) -> Option<u32> {
    let (destination, source) = packet.get_mut(..12)?.split_at_mut(6);
    destination.swap_with_slice(source);
    Some(u32::from(packet[0]) * 100 + u32::from(packet[6]))
}

programs::program!(run);
