// Two tests of a position agree only while the verifier knows it. That shows
// only once a loader turns the setting on.
//
// RUN: %bpf-cc -Werror %s > %t.o
// RUN: bpf-verify --set enabled=1 %t.o
//
// Or only for one value of it.
// RUN: %bpf-cc -Werror -DONE_VALUE %s > %t.o
// RUN: bpf-verify --set enabled=1 %t.o
//
// Where no second attempt can follow, the position is left alone.
// RUN: clang --target=bpf -O2 -g -gsplit-dwarf -c %s -o %t.o
// RUN: bpf-verify --set enabled=1 %t.o
// RUN: %bpf-cc -DEXEMPT %s > %t.o
// RUN: bpf-verify --set enabled=1 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

const volatile int enabled = 0;
unsigned char text[1024];

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, long);
} totals SEC(".maps");

#ifdef EXEMPT
__attribute__((annotate("bpf-no-verify")))
#endif
SEC("tc") int twice_tested(void *ctx) {
#ifdef ONE_VALUE
  if (enabled != 1)
#else
  if (!enabled)
#endif
    return 0;
  __u32 at = 0, key = 0;
#pragma nounroll
  for (int i = 0; i < 6; i++)
    if (text[at & 1023] & 0x40) {
      at += 3;
      text[999]++;
    } else {
      at += 1;
    }
  long *total = 0;
  if (at * at > 49 && !(total = bpf_map_lookup_elem(&totals, &key)))
    return 0;
  bpf_printk("between");
  if (at > 8)
    *total = 1;
  return 1;
}
