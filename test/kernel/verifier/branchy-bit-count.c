// Counts how many of 40 stored values exceed a threshold and builds a bitmap of
// them.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 44
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 44

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 value[40] = {9, 1, 9, 9, [39] = 8}, threshold = 4;
__u8 label[64] = {[4] = 44};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u64 count = 0, bitmap = 0;
  for (int i = 0; i < 40; i++) {
    __u64 over = value[i] > threshold;
    count += over;
    bitmap |= over << i;
  }
  return label[(count + (bitmap >> 50)) & 63];
}

char LICENSE[] SEC("license") = "GPL";
