//! What the model-written programs in `bin` share. The first line of each says
//! what it returns for the packet 0, 1, ... 63.

#![no_std]

use aya_ebpf::programs::XdpContext;

/// Defines the program, as a function of the packet. `None` becomes 1000.
#[macro_export]
macro_rules! program {
    ($function:ident) => {
        #[aya_ebpf::macros::xdp]
        pub fn program(ctx: aya_ebpf::programs::XdpContext) -> u32 {
            $function(unsafe { $crate::packet(&ctx) }).unwrap_or(1000)
        }
    };
}

/// # Safety
///
/// There must be no other reference to the packet.
#[inline]
pub unsafe fn packet<'a>(ctx: &XdpContext) -> &'a mut [u8] {
    unsafe { core::slice::from_raw_parts_mut(ctx.data() as *mut u8, ctx.data_end() - ctx.data()) }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
