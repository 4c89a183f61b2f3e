// Gives each tenant subdomain its own few backends and picks the least busy of them.
// packet: 02000000000102000000000208004500006f1234400040063c19c0000201c6336407a028005000001000000020005018200000000000474554202f76312f6974656d7320485454502f312e310d0a4163636570743a202a2f2a0d0a486f73743a20426c75652d576964676574732e6170692e6578616d706c650d0a0d0a
// returns: 118

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BACKENDS 24
#define SHARD 4

struct pool {
  __u32 active[BACKENDS];
  __u8 down[BACKENDS];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct pool);
} pools SEC(".maps");

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static int starts(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return 0;
  return 1;
}

static int host_offset(const char *text) {
  for (int i = 0; text[i]; i++)
    if (text[i] == '\n' && starts(text + i + 1, "Host:"))
      return i + 6;
  return -1;
}

SEC("tc")
int shuffle_shards(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)) ||
      tcp.dest != bpf_htons(80) || tcp.doff < 5)
    return 0;
  off += tcp.doff * 4;
  char text[256];
  if (skb->len <= off)
    return 0;
  __u32 len = skb->len - off;
  if (len > sizeof(text) - 1)
    len = sizeof(text) - 1;
  if (bpf_skb_load_bytes(skb, off, text, len))
    return 0;
  text[len] = 0;
  int at = host_offset(text);
  if (at < 0)
    return 0;
  while (text[at] == ' ')
    at++;
  __u32 seed = 5381;
  for (; text[at] != '.'; at++) {
    if (text[at] <= ' ')
      return 1;
    seed = seed * 33 ^ lower(text[at]);
  }
  __u32 zero = 0;
  struct pool *pool = bpf_map_lookup_elem(&pools, &zero);
  if (!pool)
    return 0;
  __u8 deck[BACKENDS];
  for (int i = 0; i < BACKENDS; i++)
    deck[i] = i;
  int best = -1;
  for (int i = 0; i < SHARD; i++) {
    seed = seed * 1664525 + 1013904223;
    int j = i + (seed >> 8) % (BACKENDS - i);
    __u8 pick = deck[j];
    deck[j] = deck[i];
    deck[i] = pick;
    if (!pool->down[pick] &&
        (best < 0 || pool->active[pick] < pool->active[best]))
      best = pick;
  }
  if (best < 0)
    return 1;
  __sync_fetch_and_add(&pool->active[best], 1);
  return 100 + best;
}

char LICENSE[] SEC("license") = "GPL";
