// A static function returns an address or null, and its caller appends to a
// buffer for each address. The verifier must meet the address first: then the
// longest text comes first, and all shorter ones are pruned against it.
//
// DEFINE: %{run} = kernel-run --returns 32 | FileCheck %s
// RUN: %bpf-cc -mcpu=v3 %s | %{run}
// RUN: %bpf-cc -mcpu=v2 %s | %{run}

// It takes about 3,000 instructions, and 50,000 in the other order.
// CHECK-NOT: {{[0-9]{5} verifier}}

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 offsets[32], bias = 1;
char text[1024];

static __noinline __u64 locate(int index) {
  __u64 offset = offsets[index] + 2;
  if (!offset || offset == -1)
    return 0;
  return offset + bias;
}

SEC("tc")
int prog(struct __sk_buff *skb) {
  __u64 used = 0;
#pragma nounroll
  for (int i = 0; i < 32; i++) {
    __u64 at = locate(i);
    if (!at)
      continue;
    bpf_skb_load_bytes(skb, at, text + used, 8);
    used += text[1000] + 1 & 7;
  }
  return used;
}
