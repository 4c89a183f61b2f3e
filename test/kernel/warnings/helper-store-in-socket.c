// A socket filter tries to rewrite the packet.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <bpf/bpf_helpers.h>

static __noinline long hide_source(struct __sk_buff *skb) {
  __u8 blank[ETH_ALEN] = {};

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: socket filter programs cannot call bpf_skb_store_bytes()
  return bpf_skb_store_bytes(skb, ETH_ALEN, blank, sizeof(blank), 0);
}

SEC("socket")
int anonymize(struct __sk_buff *skb) {
  if (hide_source(skb))
    return 0;
  return skb->len;
}

char LICENSE[] SEC("license") = "GPL";
