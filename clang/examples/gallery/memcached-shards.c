// Finds the shards that the keys of a memcached multi-get belong to.
// packet: 02000000000102000000000208004500004d1234400040113c30c0000201c63364079c402bcb00390000000100000001000067657420757365723a31372073657373696f6e3a396632632020636172743a31373a6974656d730d0a
// returns: 1051661

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u32 shard_count = 24;

static __u8 *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return (__u8 *)(udp + 1);
}

// Jump consistent hashing: few keys move when a shard is added.
static __u32 choose_shard(__u64 key, __u32 shards) {
  __u64 shard = 0, next = 0;
  while (next < shards) {
    shard = next;
    key = key * 2862933555777941757ULL + 1;
    next = ((shard + 1) << 31) / ((key >> 33) + 1);
  }
  return shard;
}

SEC("xdp")
int memcached_shards(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = udp_payload(data, end, 11211);
  if (!p || end - p < 12 || __builtin_memcmp(p + 8, "get ", 4))
    return 0;
  __u32 shards = shard_count;
  if (shards > 1024)
    return 1;

  __u32 digest = 0;
  p += 12;
  while (p < end && *p != '\r') {
    if (*p == ' ') {
      p++;
      continue;
    }
    __u64 hash = 14695981039346656037ULL;
    do
      hash = (hash ^ *p++) * 1099511628211ULL;
    while (p < end && *p != ' ' && *p != '\r');
    digest = digest * 1024 + choose_shard(hash, shards) + 1;
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
