//! Returns 2.

#![no_std]
#![no_main]

fn run(packet: &[u8]) -> Option<u32> {
    let payload = packet.get(48..)?;
    if payload.starts_with(b"GET /") {
        Some(1)
    } else {
        payload.starts_with(b"0123456789").then_some(2)
    }
}

programs::program!(run);
