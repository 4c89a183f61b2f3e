// The address is stored directly after a checksum helper invalidated the pointer.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

#define IP_CSUM (ETH_HLEN + __builtin_offsetof(struct iphdr, check))

const volatile __u32 backend = 1;

SEC("tc")
int dnat(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct iphdr *ip = data + ETH_HLEN;
  __u32 to = backend;

  if ((void *)(ip + 1) > data_end)
    return TC_ACT_OK;
  bpf_l3_csum_replace(skb, IP_CSUM, ip->daddr, to, 4);
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'ip' points into the packet, which may have moved
  ip->daddr = to;
  return TC_ACT_OK;
}

char LICENSE[] SEC("license") = "GPL";
