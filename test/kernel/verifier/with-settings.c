// Bounds that rest on a setting reach the verifier, with no second attempt.
//
// DEFINE: %{cc} = %bpf-cc -mllvm -bpf-verify=off %s
// RUN: %{cc} -mcpu=v2 | kernel-run --kernel all --returns 3
// RUN: %{cc} -mcpu=v3 | kernel-run --kernel all --returns 3

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

const volatile int most = 32;
const volatile unsigned stride = 8, rows = 8;
volatile long wide = 3;
unsigned word = 3, cells[64];

SEC("tc") int clamped(void *ctx) {
  int length = wide;
  if (length < 0)
    return 0;
  if (length > most)
    length = most;
  bpf_probe_read_kernel(cells, length, 0);
  return 3;
}

SEC("tc") int clamped_count(void *ctx) {
  int count = word;
  if (count > most)
    count = most;
  for (int i = 0; i < count; i++)
    cells[i] = bpf_get_prandom_u32();
  return 3;
}

SEC("tc") int scaled(void *ctx) { return cells[(word & 7) * stride] = 3; }
SEC("tc") int joined(void *ctx) { return cells[(word & 7) | stride] = 3; }
SEC("tc") int flipped(void *ctx) { return cells[(word & 7) ^ stride] = 3; }

SEC("tc") int column(void *ctx) {
  unsigned column = word;
  if (column >= 8)
    return 0;
  for (unsigned row = 0; row < rows; row++)
    cells[row * 8 + column] = bpf_get_prandom_u32();
  return 3;
}

char LICENSE[] SEC("license") = "GPL";
