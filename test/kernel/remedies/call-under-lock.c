// Calls an ordinary static function, which the optimizer does not inline, while it holds a spin lock.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 41
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct bucket {
  struct bpf_spin_lock lock;
  __u32 slot[2][16];
};
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct bucket);
} buckets SEC(".maps");
__u32 sample = 40;

static __u32 slide(__u32 *w, __u32 now) {
  __u32 sum = 0;
  for (int i = 15; i > 0; i--) {
    w[i] = w[i - 1] - w[i - 1] / 8;
    sum += w[i];
  }
  w[0] = now;
  return sum + now;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 zero = 0, rate;
  struct bucket *b = bpf_map_lookup_elem(&buckets, &zero);
  if (!b)
    return 0;
  bpf_spin_lock(&b->lock);
  rate = slide(b->slot[0], sample) + slide(b->slot[1], 1);
  bpf_spin_unlock(&b->lock);
  return rate;
}

char LICENSE[] SEC("license") = "GPL";
