// Sends each tenant, named by its subdomain, to a live shard by jump consistent hashing.
// packet: 02000000000102000000000208004500006c1234400040063c1cc0000201c6336407a028005010203040000000015018200000000000474554202f696e626f7820485454502f312e310d0a4163636570743a202a2f2a0d0a486f73743a20426c75652d576964676574732e6170702e6578616d706c650d0a0d0a
// returns: 3076

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SHARDS 48

struct shard {
  __u32 down, requests;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, SHARDS);
  __type(key, __u32);
  __type(value, struct shard);
} shards SEC(".maps");

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static int starts(const __u8 *p, const __u8 *end, const char *word) {
  for (; *word; p++, word++)
    if (p >= end || *p != *word)
      return 0;
  return 1;
}

static __u8 *find(__u8 *p, __u8 *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static __u32 jump(__u64 key, __u32 buckets) {
  __u64 bucket = 0, next = 0;
  while (next < buckets) {
    bucket = next;
    key = key * 2862933555777941757ULL + 1;
    next = ((bucket + 1) << 31) / ((key >> 33) + 1);
  }
  return bucket;
}

SEC("xdp")
int jump_hash_tenants(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(80))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  do {
    p = find(p, end, '\n');
    if (p == end)
      return 0;
    p++;
  } while (!starts(p, end, "Host: "));
  __u64 key = 14695981039346656037ULL;
  int size = 0;
  for (p += 6; p < end && *p != '.'; p++) {
    if (*p <= ' ' || ++size > 63)
      return 1;
    key = (key ^ lower(*p)) * 1099511628211ULL;
  }
  if (!size || !starts(p, end, ".app.example"))
    return 1;
  for (int attempt = 0; attempt < 5; attempt++) {
    __u32 index = jump(key + attempt, SHARDS);
    struct shard *shard = bpf_map_lookup_elem(&shards, &index);
    if (shard && !shard->down) {
      __sync_fetch_and_add(&shard->requests, 1);
      return size << 8 | index;
    }
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
