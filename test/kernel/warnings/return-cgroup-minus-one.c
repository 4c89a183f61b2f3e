// A cgroup_skb program returns -1 to drop.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, __u8);
} denied SEC(".maps");

SEC("cgroup_skb/ingress")
int deny(struct __sk_buff *skb) {
  __u32 port = skb->local_port;

  if (bpf_map_lookup_elem(&denied, &port))
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: note: the program leaves here
    return -1;
  return 1;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the result can be 4294967295, but a program in 'cgroup_skb/ingress' must return 0 to 1
}

char LICENSE[] SEC("license") = "GPL";
