// To save spills, a load is repeated where it is used, but not once the packet
// may have moved.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define SIX(step, at)                                                          \
  step(at##0) step(at##1) step(at##2) step(at##3) step(at##4) step(at##5)
#define ALL(step)                                                              \
  SIX(step, 1) SIX(step, 2) SIX(step, 3) SIX(step, 4) SIX(step, 5) SIX(step, 6)
#define LOAD(index) __u8 byte##index = bytes[index];
#define MIX(index) hash = hash * factor + byte##index;

static __noinline long mix(struct __sk_buff *skb, const __u8 *restrict bytes,
                           long factor) {
  ALL(LOAD)
  long hash = bpf_skb_pull_data(skb, 0);
  ALL(MIX)
  return hash;
}

SEC("tc") int hash_packet(struct __sk_buff *skb) {
  __u8 *data = (void *)(long)skb->data;
  if (data + 70 > (__u8 *)(long)skb->data_end)
    return 0;
  return mix(skb, data, skb->len) & 0xff;
}
