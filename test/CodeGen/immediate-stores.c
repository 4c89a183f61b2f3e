// Before v4, a constant is stored directly only where no kernel minds.
// RUN: clang --target=bpf -O2 -mcpu=v3 -S -o - %s | FileCheck %s --check-prefixes=CHECK,OLD
// RUN: clang --target=bpf -O2 -mcpu=v3 -mllvm -bpf-min-kernel=6.8 -S -o - %s | FileCheck %s --check-prefixes=CHECK,NEW

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

int flag;
char map;

// CHECK-LABEL: global:
// CHECK: *(u32 *)(r{{[0-9]}} + 0) = 3
void global(void) { flag = 3; }

// CHECK-LABEL: context:
// OLD: *(u32 *)(r1 + 8) = w
// NEW: *(u32 *)(r1 + 8) = 3
SEC("tc") void context(struct __sk_buff *skb) { skb->mark = 3; }

// CHECK-LABEL: read_back:
// OLD: *(u64 *)(r10 - 8) = r
// NEW: *(u64 *)(r10 - 8) = 3
long read_back(void) {
  volatile long index = 3;
  return index;
}

// Only the helper reads the key, and its fields share a slot.
// CHECK-LABEL: key:
// CHECK-NOT: r10 -
// CHECK: *(u64 *)(r10 - 8) = 131073
// CHECK-NOT: r10 -
// CHECK: call 1
void *key(void) {
  struct {
    short a, b;
    int c;
  } key = {};
  key.a = 1;
  flag = 0;
  key.b = 2;
  return bpf_map_lookup_elem(&map, &key);
}
