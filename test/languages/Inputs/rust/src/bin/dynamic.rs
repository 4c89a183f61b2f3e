//! Returns 36.

#![no_std]
#![no_main]

trait Rule {
    fn score(&self, byte: u8) -> u32;
}

struct Add(u32);
struct Square;

impl Rule for Add {
    fn score(&self, byte: u8) -> u32 {
        self.0 + u32::from(byte)
    }
}

impl Rule for Square {
    fn score(&self, byte: u8) -> u32 {
        u32::from(byte).pow(2)
    }
}

fn run(packet: &[u8]) -> Option<u32> {
    let rules: [&dyn Rule; 2] = [&Add(5), &Square];
    let rule = rules.get(usize::from(*packet.get(1)?))?;
    Some(rule.score(*packet.get(6)?))
}

programs::program!(run);
