// An array whose length turns out to be constant is declared in the middle of
// the entry block, which is then split at the `&`.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc") int late(struct __sk_buff *skb) {
  bpf_set_hash(skb, (skb->ifindex > 0) & (skb->len < 4));
  int length = 16;
  char bytes[length];
  bpf_skb_load_bytes(skb, 0, bytes, 16);
  return bytes[2];
}
