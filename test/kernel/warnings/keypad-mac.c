// Two bytes between a MAC address and an interface number are left in the key.
//
// RUN: %warns
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

struct station {
  __u8 mac[ETH_ALEN];
  __u32 ifindex;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct station);
  __type(value, __u64);
} stations SEC(".maps");

SEC("tc")
int learn(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  __u64 now = bpf_ktime_get_ns();
  struct station s;

  if ((void *)(eth + 1) > data_end)
    return TC_ACT_OK;
  __builtin_memcpy(s.mac, eth->h_source, ETH_ALEN);
  s.ifindex = skb->ifindex;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the padding after 's.mac' is never set, so equal keys may not match
  bpf_map_update_elem(&stations, &s, &now, BPF_ANY);
  return TC_ACT_OK;
}

char LICENSE[] SEC("license") = "GPL";
