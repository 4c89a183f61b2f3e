// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

//! Loads the firewall with aya and tries it on three packets. It attaches
//! nothing. Loading needs root.

use aya::maps::HashMap;
use aya::programs::{TestRun, TestRunOptions, Xdp};
use aya::{EbpfLoader, include_bytes_aligned};
use std::error::Error;

/// Ethernet, IPv4 and TCP headers.
fn segment(port: u8) -> [u8; 54] {
    let mut packet = [0; 54];
    (packet[12], packet[14], packet[23], packet[37]) = (8, 0x45, 6, port);
    packet
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut ebpf = EbpfLoader::new()
        .override_global("BLOCKED_PORT", &80u16, true)
        .load(include_bytes_aligned!(concat!(env!("OUT_DIR"), "/filter")))?;
    let program: &mut Xdp = ebpf.program_mut("filter").ok_or("no program")?.try_into()?;
    program.load()?;

    let mut too_long_header = segment(80);
    too_long_header[14] = 0x4f;
    for (name, packet) in [
        ("port 80", segment(80)),
        ("port 22", segment(22)),
        ("bad header", too_long_header),
    ] {
        let result = program.test_run(TestRunOptions {
            data_in: Some(&packet),
            ..Default::default()
        })?;
        println!("{name}: verdict {}", result.return_value);
    }

    let seen: HashMap<_, u16, u64> = ebpf.map("SEEN").ok_or("no map")?.try_into()?;
    println!("segments for port 22: {}", seen.get(&22, 0)?);
    Ok(())
}
