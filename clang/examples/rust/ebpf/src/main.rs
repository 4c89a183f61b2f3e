// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

//! An XDP program that counts TCP segments by port, and drops those for one.

#![no_std]
#![no_main]

use aya_ebpf::Global;
use aya_ebpf::bindings::xdp_action::{XDP_DROP, XDP_PASS};
use aya_ebpf::macros::{map, xdp};
use aya_ebpf::maps::HashMap;
use aya_ebpf::programs::XdpContext;

#[unsafe(no_mangle)]
static BLOCKED_PORT: Global<u16> = Global::new(23);

#[map]
static SEEN: HashMap<u16, u64> = HashMap::with_max_entries(1024, 0);

fn destination_port(packet: &[u8]) -> Option<u16> {
    const IPV4: [u8; 2] = [8, 0];
    const TCP: u8 = 6;
    let (ethernet, ip) = packet.split_at_checked(14)?;
    if ethernet[12..] != IPV4 || *ip.get(9)? != TCP {
        return None;
    }
    // A header that is longer than the packet panics, which stops the program.
    let tcp = &ip[usize::from(ip[0] & 15) * 4..];
    Some(u16::from_be_bytes(tcp.get(2..4)?.try_into().ok()?))
}

#[xdp]
pub fn filter(ctx: XdpContext) -> u32 {
    // SAFETY: the kernel gives the program these bytes until it returns.
    let packet = unsafe {
        core::slice::from_raw_parts(ctx.data() as *const u8, ctx.data_end() - ctx.data())
    };
    let Some(port) = destination_port(packet) else {
        return XDP_PASS;
    };
    // SAFETY: nothing removes entries.
    let count = unsafe { SEEN.get(port) }.copied().unwrap_or(0);
    // A full map stops counting new ports.
    let _ = SEEN.insert(port, count + 1, 0);
    if port == BLOCKED_PORT.load() {
        XDP_DROP
    } else {
        XDP_PASS
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
