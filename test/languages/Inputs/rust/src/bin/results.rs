//! Returns 1031.

#![no_std]
#![no_main]

enum Error {
    Short,
    Version(u8),
}

struct Flow {
    source: u32,
    destination: u32,
    protocol: u8,
}

#[inline(never)]
fn parse(packet: &[u8]) -> Result<Flow, Error> {
    let header: &[u8; 20] = packet.first_chunk().ok_or(Error::Short)?;
    if header[0] != 0 {
        return Err(Error::Version(header[0]));
    }
    let word = |at: usize| u32::from_be_bytes(header[at..at + 4].try_into().unwrap());
    Ok(Flow {
        source: word(12),
        destination: word(16),
        protocol: header[3],
    })
}

fn run(packet: &[u8]) -> Option<u32> {
    match parse(packet) {
        Ok(flow) => Some(((flow.destination - flow.source) & 0xffff) + u32::from(flow.protocol)),
        Err(Error::Version(version)) => Some(version.into()),
        Err(Error::Short) => None,
    }
}

programs::program!(run);
