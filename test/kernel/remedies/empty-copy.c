// With checks at run time, a copy of no bytes succeeds up to the end of the
// packet, which has 64.
//
// DEFINE: %{checked} = %bpf-cc -mllvm -bpf-runtime-checks
// RUN: %bpf-cc -DOFFSET=0 -DSIZE=0 %s | kernel-run --kernel 6.12 --rejected zero-sized
// RUN: %{checked} -DOFFSET=0 -DSIZE=0 %s | kernel-run --from 6.1 --returns 0
// RUN: %{checked} -DOFFSET=64 -DSIZE=0 %s | kernel-run --from 6.1 --returns 0
// RUN: %{checked} -DOFFSET=65 -DSIZE=0 %s | kernel-run --from 6.1 --returns 100
// RUN: %{checked} -DOFFSET=63 -DSIZE=1 %s | kernel-run --from 6.1 --returns 63
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

unsigned offset = OFFSET, size = SIZE;

SEC("xdp") int in_xdp(struct xdp_md *ctx) {
  __u8 bytes[16] = {};
  return bpf_xdp_load_bytes(ctx, offset, bytes, size & 15) ? 100 : bytes[0];
}

SEC("tc") int in_tc(struct __sk_buff *skb) {
  __u8 bytes[16] = {};
  return bpf_skb_load_bytes(skb, offset, bytes, size & 15) ? 100 : bytes[0];
}

char LICENSE[] SEC("license") = "GPL";
