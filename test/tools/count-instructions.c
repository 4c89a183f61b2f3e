// Ten more additions are ten more instructions.
//
// RUN: %bpf-cc -DMORE=0 %s > %t.stock.o
// RUN: %bpf-cc -DMORE=10 %s > %t.ours.o
// RUN: count-instructions %t.stock.o %t.ours.o --min-slots 1 \
// RUN:   --entry settings:00000000=01000000 | FileCheck %s
// RUN: not count-instructions %t.stock.o %t.ours.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SMALL

// SMALL: no program of 50 slots or more ran

// CHECK: instructions on packets | 1 | [[#STOCK:]] |
// CHECK-SAME: {{ }}[[#STOCK+10]] |

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, int);
} settings SEC(".maps");

SEC("xdp") int add(void *ctx) {
  int key = 0, *enabled = bpf_map_lookup_elem(&settings, &key);
  if (!enabled || !*enabled)
    return XDP_DROP;
  long sum = *enabled;
  asm volatile(".rept %1\n %0 += 3\n .endr" : "+r"(sum) : "i"(MORE));
  return sum & 1;
}
