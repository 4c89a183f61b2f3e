// Paces traffic by giving each packet the earliest departure its class allows.
// packet: 0200000000010200000000020800450000941234400040113be9c0000201c6336407a028145100800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 1296001

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define NSEC 1000000000ULL
#define HORIZON (2 * NSEC)

struct class {
  __be32 network;
  __u8 prefix_len;
  __u64 bytes_per_second;
};

struct class classes[16] = {
    {0x000000c6, 8, 1250000},
    {0x006433c6, 24, 125000},
    {0x0000000a, 8, 12500000},
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 16);
  __type(key, __u32);
  __type(value, __u64);
} next_free SEC(".maps");

static struct class *classify(__be32 address) {
  struct class *best = NULL;
  for (int i = 0; i < 16; i++) {
    struct class *c = &classes[i];
    if (c->prefix_len == 0 || c->prefix_len > 32)
      continue;
    if (bpf_ntohl(address ^ c->network) >> (32 - c->prefix_len))
      continue;
    if (!best || c->prefix_len > best->prefix_len)
      best = c;
  }
  return best;
}

SEC("tc")
int departure_time(struct __sk_buff *skb) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)))
    return 0;
  struct class *c = classify(ip.daddr);
  if (!c || !c->bytes_per_second)
    return 1;
  __u32 index = c - classes;
  __u64 *next = bpf_map_lookup_elem(&next_free, &index);
  if (!next)
    return 1;

  __u64 now = bpf_ktime_get_ns();
  __u64 leave = *next > now ? *next : now;
  if (leave - now > HORIZON)
    return 2;
  *next = leave + skb->len * NSEC / c->bytes_per_second;
  skb->tstamp = leave;
  return (*next - now + index) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
