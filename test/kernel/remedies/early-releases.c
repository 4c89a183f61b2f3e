// Only the late releases of Linux 6.1 let a helper fill a variable number of
// bytes of untouched stack. Linux 6.0 stands for the others: the model knows
// no list of its helpers, but finds no fault.
//
// RUN: %bpf-cc -Werror %s > %t.o
// RUN: bpf-verify --kernel=6.0 %t.o | FileCheck %s
// RUN: kernel-run --from 6.1 --returns 20 %t.o

// CHECK: fixed: unknown: whether this program may call
// CHECK: variable: unknown: whether this program may call

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile __u32 wanted = 7;

SEC("xdp") int fixed(struct xdp_md *ctx) {
  __u8 bytes[16];
  return bpf_xdp_load_bytes(ctx, 20, bytes, (wanted & 15) + 1) ? 1 : bytes[0];
}

SEC("xdp") int variable(struct xdp_md *ctx) {
  __u32 count = (wanted & 15) + 1;
  __u8 bytes[count];
  return bpf_xdp_load_bytes(ctx, 20, bytes, count) ? 1 : bytes[0];
}

char LICENSE[] SEC("license") = "GPL";
