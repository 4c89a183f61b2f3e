//! Returns 10.

#![no_std]
#![no_main]

/// Walks options that each have a kind, a length and a value.
fn run(packet: &[u8]) -> Option<u32> {
    let mut rest = packet;
    for _ in 0..8 {
        let [kind, length, tail @ ..] = rest else {
            break;
        };
        if *kind == 9 {
            return Some((*length).into());
        }
        rest = tail.get(usize::from(*length)..)?;
    }
    None
}

programs::program!(run);
