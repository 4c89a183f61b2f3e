// At most one of the comparisons in each sum holds, and the verifier must see
// that.
//
// RUN: %bpf-cc %s | kernel-run --returns 0
// RUN: %bpf-cc -DNO_RETRY -mllvm -bpf-verify=off %s | kernel-run --returns 0

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static const __u32 ports[8] = {2, 3, 8, 12, 14, 18, 20, 23};
const volatile __u32 settings[8] = {22, 53, 80, 123, 443, 853, 8080, 8443};
long by_port[24] SEC(".data.ports"), by_count[2] SEC(".data.counts");

#define TALLY(number, table)                                                   \
  ({                                                                           \
    __u32 wanted = (number);                                                   \
    int hits = 0;                                                              \
    _Pragma("nounroll") for (int i = 0; i < 8; i++) hits +=                    \
        wanted == table[i];                                                    \
    hits;                                                                      \
  })

SEC("cgroup_skb/ingress") int result(struct __sk_buff *skb) {
  return TALLY(skb->mark, settings);
}

SEC("cgroup_skb/ingress") int written_out(struct __sk_buff *skb) {
  __u32 mark = skb->mark;
  return (mark == 2) + (mark == 30) + (mark == 800) + (mark == 1200) +
         (mark == 1400) + (mark == 1800) + (mark == 2000) + (mark == 2300);
}

SEC("tc") int as_index(struct __sk_buff *skb) {
  return by_count[TALLY(skb->mark, ports)];
}

SEC("tc") int as_check(struct __sk_buff *skb) {
  __u32 mark = skb->mark;
  return TALLY(mark, ports) ? by_port[mark] : 0;
}

#ifndef NO_RETRY
// Only the verifier knows these numbers.
SEC("tc") int computed(struct __sk_buff *skb) {
  __u32 mark = skb->mark, hits = 0;
#pragma nounroll
  for (__u32 i = 1; i < 9; i++)
    hits += mark == i * i;
  return by_count[hits];
}
#endif
