//! Returns 7.

#![no_std]
#![no_main]

use aya_ebpf::{btf_maps::Array, macros::btf_map};

#[btf_map]
static BUCKETS: Array<[u32; 10], 1> = Array::new();

fn run(packet: &[u8]) -> Option<u32> {
    let buckets = unsafe { &mut *BUCKETS.get_ptr_mut(0)? };
    let bucket = usize::from(*packet.get(7)?);
    buckets[bucket] += 7;
    Some(buckets[packet.len() % 19])
}

programs::program!(run);
