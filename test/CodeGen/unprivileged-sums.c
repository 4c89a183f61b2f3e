// Without privileges, the kernel refuses one addition that serves pointers with
// different bounds. So two arms share theirs only in other types of program.
//
// RUN: clang --target=bpf -O2 -g -mcpu=v3 -S -o - %s -DTYPE='"socket"' \
// RUN:   | FileCheck %s --check-prefix=APART
// RUN: clang --target=bpf -O2 -g -mcpu=v3 -S -o - %s -DTYPE='"tc"' \
// RUN:   | FileCheck %s --check-prefix=SHARED

#include <linux/bpf.h>

// An arena is no obstacle while nothing points into it.
struct {
  int (*type)[33];
} arena __attribute__((section(".maps")));

__u64 by_length[16], by_mark[4], other;

// APART-COUNT-2: <<= 3
// SHARED: <<= 3
// SHARED-NOT: <<= 3
__attribute__((section(TYPE))) int count(struct __sk_buff *skb) {
  switch (skb->protocol) {
  case 0x0008:
    by_length[skb->len & 15] += skb->len;
    break;
  case 0xdd86:
    by_mark[skb->mark & 3] += skb->len;
    break;
  default:
    other = skb->hash;
  }
  return 0;
}
