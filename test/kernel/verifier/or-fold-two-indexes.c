// Checks a row and a column against the same power-of-two limit through an
// inline predicate.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 91
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 91

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 grid[16][16] = {[3][7] = 91};
__u32 cur_row = 3, cur_col = 7;

static inline int in_grid(__u32 row, __u32 col) { return row < 16 && col < 16; }

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 row = cur_row, col = cur_col;
  if (!in_grid(row, col))
    return 1;
  return grid[row][col];
}

char LICENSE[] SEC("license") = "GPL";
