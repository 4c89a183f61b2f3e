// A byte of the packet indexes a 16-entry table on the stack.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int classify(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct iphdr *ip = data + ETH_HLEN;
  __u8 band[16];

  if ((void *)(ip + 1) > data_end)
    return TC_ACT_OK;
  if (bpf_skb_load_bytes(skb, 42, band, sizeof(band)))
    return TC_ACT_OK;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'band[ip->tos]' may lie outside the stack: its offset can be 0 to 255, and for a read of 1 byte it must be at most 15
  skb->priority = band[ip->tos];
  return TC_ACT_OK;
}

char LICENSE[] SEC("license") = "GPL";
