// Loads seven indexes, calls a helper, then checks and uses each in two tables
// around further calls.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 308
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 308
//
// Linux 6.9 links a spill with its register. v4 implies only 6.6.
// DEFINE: %{remarks} = clang --target=bpf -O2 -c -o %t.o %s -Rpass=bpf-verifier
// RUN: %{remarks} -mcpu=v4 2>&1 | FileCheck %s
// RUN: %{remarks} -mllvm -bpf-min-kernel=6.8 2>&1 | FileCheck %s
// RUN: %{remarks} -mllvm -bpf-min-kernel=6.9 2>&1 | not FileCheck %s --allow-empty
// CHECK: stored a spilled value again after its check

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 idx[7] = {1, 2, 3, 4, 5, 6, 7};
__u8 a[10] = {0, 1, 2, 3, 4, 5, 6, 7}, b[10] = {0, 10, 20, 30, 40, 50, 60, 70};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 v[7], sum = 0;
#pragma unroll
  for (int i = 0; i < 7; i++)
    v[i] = idx[i];
  bpf_get_prandom_u32();
#pragma unroll
  for (int i = 0; i < 7; i++)
    if (v[i] >= 10)
      return 1;
#pragma unroll
  for (int i = 0; i < 7; i++) {
    bpf_get_prandom_u32();
    sum += a[v[i]] + b[v[i]];
  }
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
