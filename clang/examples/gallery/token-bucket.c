// Limits the bytes of each source address with a locked token bucket.
// packet: 0200000000010200000000020800450000581234400040113c25c0000201c63364079c40232800440000f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c9
// returns: 599797

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct bucket {
  struct bpf_spin_lock lock;
  __u64 tokens, updated;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct bucket);
} buckets SEC(".maps");

__u64 bytes_per_second = 125000;
__u64 burst = 300000;

SEC("tc")
int token_bucket(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;

  __u32 source = ip->saddr;
  __u64 now = bpf_ktime_get_ns();
  struct bucket *b = bpf_map_lookup_elem(&buckets, &source);
  if (!b) {
    struct bucket fresh = {.tokens = burst, .updated = now};
    bpf_map_update_elem(&buckets, &source, &fresh, BPF_NOEXIST);
    b = bpf_map_lookup_elem(&buckets, &source);
    if (!b)
      return 1;
  }

  bpf_spin_lock(&b->lock);
  b->tokens += (now - b->updated) / 1000 * bytes_per_second / 1000000;
  if (b->tokens > burst)
    b->tokens = burst;
  b->updated = now;
  bool allowed = b->tokens >= skb->len;
  if (allowed)
    b->tokens -= skb->len;
  __u64 left = b->tokens;
  bpf_spin_unlock(&b->lock);
  return (left * 2 + allowed) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
