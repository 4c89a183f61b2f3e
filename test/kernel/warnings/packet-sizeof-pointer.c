// A bounds macro takes the size of the pointer instead of the header.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

#define FITS(p, end) ((void *)(p) + sizeof(p) <= (end))

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, __u8);
} banned SEC(".maps");

SEC("tc")
int ban(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct iphdr *ip = data + ETH_HLEN;
  __u32 src;

  if (skb->protocol != bpf_htons(ETH_P_IP) || !FITS(ip, data_end))
    return TC_ACT_OK;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'ip' may point past the end of the packet: a read of 4 bytes needs 30 checked, and 22 are
  src = ip->saddr;
  return bpf_map_lookup_elem(&banned, &src) ? TC_ACT_SHOT : TC_ACT_OK;
}

char LICENSE[] SEC("license") = "GPL";
