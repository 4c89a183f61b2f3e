// A tc program reads a socket field of __sk_buff.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, __u64);
} peers SEC(".maps");

SEC("tc")
int last_seen(struct __sk_buff *skb) {
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: tc programs are not allowed a read of 4 bytes at offset 92 of the context ('skb->remote_ip4')
  __u32 peer = skb->remote_ip4;
  __u64 now = bpf_ktime_get_ns();

  bpf_map_update_elem(&peers, &peer, &now, BPF_ANY);
  return TC_ACT_OK;
}

char LICENSE[] SEC("license") = "GPL";
