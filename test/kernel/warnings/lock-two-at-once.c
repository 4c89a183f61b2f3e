// A second spin lock is taken while the first is held.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct quota {
  struct bpf_spin_lock lock;
  __u32 left;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __u32);
  __type(value, struct quota);
} quotas SEC(".maps");

SEC("cgroup_skb/egress")
int borrow(struct __sk_buff *skb) {
  __u32 root = 0, mark = skb->mark;
  struct quota *pool = bpf_map_lookup_elem(&quotas, &root);
  struct quota *mine = bpf_map_lookup_elem(&quotas, &mark);

  if (!pool || !mine)
    return 1;
  bpf_spin_lock(&pool->lock);
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: a second lock is taken while one is held
  bpf_spin_lock(&mine->lock);
  pool->left -= 1500;
  mine->left += 1500;
  bpf_spin_unlock(&mine->lock);
  bpf_spin_unlock(&pool->lock);
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
