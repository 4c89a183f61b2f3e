// A socket that was looked up is released only when it is not listening.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int only_known(struct __sk_buff *skb) {
  struct bpf_sock_tuple t = {};
  struct bpf_sock *sk;

  if (bpf_skb_load_bytes(skb, ETH_HLEN + 12, &t.ipv4, sizeof(t.ipv4)))
    return TC_ACT_OK;
  sk = bpf_sk_lookup_tcp(skb, &t, sizeof(t.ipv4), BPF_F_CURRENT_NETNS, 0);
  if (!sk)
    return TC_ACT_SHOT;
  if (sk->state == BPF_TCP_LISTEN)
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: note: the program leaves here
    return TC_ACT_OK;
  skb->mark = 1;
  bpf_sk_release(sk);
  return TC_ACT_OK;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: a reference is still held at the end of 'only_known'
}

char LICENSE[] SEC("license") = "GPL";
