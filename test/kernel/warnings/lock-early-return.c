// A return inside the critical section skips the unlock.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

struct bucket {
  struct bpf_spin_lock lock;
  __u32 tokens;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, struct bucket);
} buckets SEC(".maps");

SEC("tc")
int limit(struct __sk_buff *skb) {
  __u32 dev = skb->ifindex, len = skb->len;
  struct bucket *b = bpf_map_lookup_elem(&buckets, &dev);

  if (!b)
    return TC_ACT_OK;
  bpf_spin_lock(&b->lock);
  if (b->tokens < len)
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: note: the program leaves here
    return TC_ACT_SHOT;
  b->tokens -= len;
  bpf_spin_unlock(&b->lock);
  return TC_ACT_OK;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: a lock is still held at the end of 'limit'
}

char LICENSE[] SEC("license") = "GPL";
