//! Returns 40.

#![no_std]
#![no_main]

fn run(packet: &[u8]) -> Option<u32> {
    let position = packet.iter().take(100).position(|&byte| byte == 40)?;
    position.try_into().ok()
}

programs::program!(run);
