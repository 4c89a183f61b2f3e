// Tracks open TCP flows in a cuckoo filter, adding on SYN and removing on FIN.
// packet: 0200000000010200000000020800450000281234400040063c60c0000201c6336407a02801bb102030400000004d5002200000000000
// returns: 1479289

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BUCKETS 1024
#define SLOTS 4
#define MAX_KICKS 32

__u16 filter[BUCKETS][SLOTS];

static __u32 mix(__u32 x) {
  x ^= x >> 16;
  x *= 0x7feb352d;
  x ^= x >> 15;
  x *= 0x846ca68b;
  return x ^ x >> 16;
}

static __u32 other_bucket(__u32 bucket, __u16 tag) {
  return (bucket ^ mix(tag)) % BUCKETS;
}

static __u16 *find(__u32 bucket, __u16 tag) {
  for (int i = 0; i < SLOTS; i++)
    if (filter[bucket][i] == tag)
      return &filter[bucket][i];
  return NULL;
}

static bool insert(__u32 bucket, __u16 tag) {
  for (int kick = 0; kick < MAX_KICKS; kick++) {
    __u16 *empty = find(bucket, 0);
    if (!empty)
      empty = find(other_bucket(bucket, tag), 0);
    if (empty) {
      *empty = tag;
      return true;
    }
    __u16 *victim = &filter[bucket][bpf_get_prandom_u32() % SLOTS];
    __u16 evicted = *victim;
    *victim = tag;
    tag = evicted;
    bucket = other_bucket(bucket, tag);
  }
  return false;
}

SEC("xdp")
int cuckoo_flows(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end)
    return 0;
  __u32 hash = mix(ip->saddr ^
                   mix(ip->daddr ^ mix((__u32)tcp->source << 16 | tcp->dest)));
  __u32 bucket = hash % BUCKETS;
  __u16 tag = hash >> 16 ? hash >> 16 : 1;

  __u16 *slot = find(bucket, tag);
  if (!slot)
    slot = find(other_bucket(bucket, tag), tag);
  if (slot) {
    if (tcp->fin || tcp->rst)
      *slot = 0;
    return 2;
  }
  if (!tcp->syn || !insert(bucket, tag))
    return 1;
  return bucket << 16 | tag;
}

char LICENSE[] SEC("license") = "GPL";
