// The packet is checked against skb->len instead of data_end.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/ip.h>
#include <bpf/bpf_helpers.h>

// CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'ip' may point past the end of the packet: a read of 1 byte needs 9 checked, and 0 are
static __noinline int expiring(const struct iphdr *ip) { return ip->ttl <= 1; }

SEC("cgroup_skb/ingress")
int ttl_filter(struct __sk_buff *skb) {
  struct iphdr *ip = (void *)(long)skb->data;

  if (skb->len < sizeof(*ip))
    return 1;
  return expiring(ip) ? 0 : 1;
}

char LICENSE[] SEC("license") = "GPL";
