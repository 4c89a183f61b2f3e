// A two-pass loop has a body of more than 32767 instructions.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 3980869585

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define S1 cell = cell * 5 + 3;
#define S10 S1 S1 S1 S1 S1 S1 S1 S1 S1 S1
#define S100 S10 S10 S10 S10 S10 S10 S10 S10 S10 S10
#define S1000 S100 S100 S100 S100 S100 S100 S100 S100 S100 S100
volatile __u32 cell = 1;

SEC("xdp")
int prog(struct xdp_md *ctx) {
#pragma nounroll
  for (int pass = 0; pass < 2; pass++) {
    S1000 S1000 S1000 S1000 S1000 S1000 S1000 S1000 S1000
  }
  return cell;
}

char LICENSE[] SEC("license") = "GPL";
