// A store goes to a global, to a field of the context or to an element of its
// array. Each arm has offsets of its own.
//
// RUN: %bpf-cc %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 way = 5, element = 2, counters[8];

SEC("tc") int store(struct __sk_buff *skb) {
  __u32 *target;
  switch (way) {
  case 1:
    target = &counters[3];
    bpf_get_prandom_u32();
    break;
  case 2:
    target = &skb->mark;
    bpf_ktime_get_ns();
    break;
  default:
    target = &skb->cb[element & 3];
  }
  bpf_get_smp_processor_id();
  *target = 7;
  barrier();
  return skb->cb[2];
}
