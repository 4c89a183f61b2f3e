// A socket filter uses direct packet access.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

SEC("socket")
int only_arp(struct __sk_buff *skb) {
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: socket filter programs are not allowed a read of 4 bytes at offset 76 of the context ('skb->data')
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;

  if ((void *)(eth + 1) > data_end)
    return 0;
  return eth->h_proto == bpf_htons(ETH_P_ARP) ? -1 : 0;
}

char LICENSE[] SEC("license") = "GPL";
