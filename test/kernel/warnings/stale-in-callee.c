// A static function pulls data, and its caller goes on with the old pointer.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

static __noinline int linearize(struct __sk_buff *skb) {
  return bpf_skb_pull_data(skb, skb->len);
}

SEC("tc")
int mark_proto(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct iphdr *ip = data + ETH_HLEN;

  if ((void *)(ip + 1) > data_end)
    return TC_ACT_OK;
  if (data + skb->len > data_end && linearize(skb))
    return TC_ACT_SHOT;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'ip' points into the packet, which may have moved
  skb->mark = ip->protocol;
  return TC_ACT_OK;
}

char LICENSE[] SEC("license") = "GPL";
