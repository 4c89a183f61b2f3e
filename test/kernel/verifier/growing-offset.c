// An offset grows through a partly unrolled loop. The verifier gets through
// only if it sees the largest offset first, against which it prunes the others.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 1536

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define ROWS 512
#define COLUMNS 3

__u8 text[ROWS * COLUMNS + 1] SEC(".data.text");
__u16 lengths[ROWS][COLUMNS];
char skipped[ROWS], empty[1];

#define APPEND(column)                                                         \
  length = bpf_probe_read_kernel_str(text + used, 1, empty);                   \
  if (length <= 1) {                                                           \
    lengths[row][column] = length;                                             \
    used += length;                                                            \
  } else {                                                                     \
    empty[0] = 0;                                                              \
  }

SEC("tc") int gather(void *ctx) {
  __u64 used = 0, length;
#pragma unroll 32
  for (int row = 0; row < ROWS; row++) {
    if (skipped[row])
      continue;
    APPEND(0)
    APPEND(1)
    APPEND(2)
  }
  return used;
}

char LICENSE[] SEC("license") = "GPL";
