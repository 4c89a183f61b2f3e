// The clock is read while a spin lock is held.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct seen {
  struct bpf_spin_lock lock;
  __u32 count;
  __u64 last;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, struct seen);
} queues SEC(".maps");

static __always_inline void touch(struct seen *s) {
  s->count++;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: bpf_ktime_get_ns() is called while a lock is held
  s->last = bpf_ktime_get_ns();
}

SEC("xdp")
int track(struct xdp_md *ctx) {
  __u32 q = ctx->rx_queue_index;
  struct seen *s = bpf_map_lookup_elem(&queues, &q);

  if (s) {
    bpf_spin_lock(&s->lock);
    touch(s);
    bpf_spin_unlock(&s->lock);
  }
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
