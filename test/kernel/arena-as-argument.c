// The kernel narrows an addition that ever sees an arena's pointer, so that may
// not stand for another, even in a function without a cast.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.9 --libbpf current --returns 5

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

enum { MAP_TYPE_ARENA = 33 };

struct {
  __uint(type, MAP_TYPE_ARENA);
  __uint(map_flags, BPF_F_MMAPABLE);
  __uint(max_entries, 4);
} arena SEC(".maps");

char __attribute__((address_space(1))) bytes[256];
__u64 large = 5ULL << 32;
union {
  char *pointer;
  __u64 number;
} slot;

static __noinline void step(char *p, int is_pointer) {
  if (is_pointer) {
    *p = 1;
    slot.pointer = p + 8;
  } else {
    slot.number = large + 8;
  }
}

SEC("tc") int program(struct __sk_buff *skb) {
  step((char *)bytes + (skb->len & 7), 1);
  step((char *)bytes, 0);
  return slot.number >> 32;
}

char LICENSE[] SEC("license") = "GPL";
