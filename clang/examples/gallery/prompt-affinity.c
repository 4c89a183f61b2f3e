// Routes an inference request to the replica that has cached most of its prompt.
// packet: 0200000000010200000000020800450000961234400040063bf2c0000201c6336407a0281f40102030400000000150182000000000007b226d6f64656c223a22736d616c6c222c2270726f6d7074223a22596f75206172652061206361726566756c20617373697374616e742e20416e7377657220696e206f6e65206c696e652e5c6e5175657374696f6e3a2077686174206973205c22654250465c2220666f723f227d
// returns: 155848769

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define REPLICAS 8
#define BLOCK 16
#define MAX_BLOCKS 24

struct load {
  __u32 active[REPLICAS];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 2048);
  __type(key, __u32);
  __type(value, __u8);
} holders SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct load);
} loads SEC(".maps");

static int starts(const __u8 *p, const __u8 *end, const char *word) {
  for (; *word; p++, word++)
    if (p >= end || *p != *word)
      return 0;
  return 1;
}

SEC("tc")
int prompt_affinity(struct __sk_buff *skb) {
  if (bpf_skb_pull_data(skb, skb->len))
    return 0;
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(8000))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  while (p < end && !starts(p, end, "\"prompt\":\""))
    p++;
  __u32 zero = 0, chain[MAX_BLOCKS], hash = 5381;
  struct load *load = bpf_map_lookup_elem(&loads, &zero);
  if (p == end || !load)
    return 0;
  int blocks = 0, filled = 0;
  for (p += 10; p < end && *p != '"' && blocks < MAX_BLOCKS; p++) {
    if (*p == '\\' && ++p == end)
      break;
    hash = hash * 33 ^ *p;
    if (++filled == BLOCK) {
      chain[blocks++] = hash;
      filled = 0;
    }
  }

  int cached[REPLICAS] = {};
  for (int b = 0; b < blocks; b++) {
    __u8 *set = bpf_map_lookup_elem(&holders, &chain[b]);
    if (!set)
      break;
    for (int r = 0; r < REPLICAS; r++)
      if (*set >> r & 1 && cached[r] == b)
        cached[r]++;
  }
  int best = hash % REPLICAS;
  for (int r = 0; r < REPLICAS; r++)
    if (4L * cached[r] - load->active[r] >
        4L * cached[best] - load->active[best])
      best = r;
  load->active[best]++;
  for (int b = cached[best]; b < blocks; b++) {
    __u8 *old = bpf_map_lookup_elem(&holders, &chain[b]);
    __u8 set = (old ? *old : 0) | 1 << best;
    bpf_map_update_elem(&holders, &chain[b], &set, BPF_ANY);
  }
  return (hash & 0xffff) << 12 | blocks << 4 | best;
}

char LICENSE[] SEC("license") = "GPL";
