// Decodes the match fields of an OpenFlow rule and refuses rules that are too broad.
// packet: 0200000000010200000000020800450000801234400040063c08c0000201c6336407a02819fd102030400000004d5018200000000000040e005000000001000000000000000000000000000000000000000000000064000000000000000000000000000000000001002180000a0208008000140106800019080a010000ffff000080001c0201bb00000000000000
// returns: 25656

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MATCH_AT 48

struct match {
  __u16 ethertype;
  __u8 protocol, pad;
  __u32 target;
  __u16 port, pad2;
};

struct field {
  __u8 id, size, offset;
};

static const struct field fields[] = {{5, 2, offsetof(struct match, ethertype)},
                                      {10, 1, offsetof(struct match, protocol)},
                                      {12, 4, offsetof(struct match, target)},
                                      {14, 2, offsetof(struct match, port)}};

struct rule {
  struct match value, mask;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct rule);
  __type(value, __u16);
} rules SEC(".maps");

// Returns the number of payload bytes copied, or 0.
static __u32 read_segment(struct __sk_buff *skb, void *to, __u32 room) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) < 0)
    return 0;
  __u32 at = ETH_HLEN + 4 * ip.ihl;
  if (ip.protocol != IPPROTO_TCP ||
      bpf_skb_load_bytes(skb, at, &tcp, sizeof(tcp)) < 0)
    return 0;
  at += 4 * tcp.doff;
  if (skb->len <= at)
    return 0;
  __u32 n = skb->len - at < room ? skb->len - at : room;
  return bpf_skb_load_bytes(skb, at, to, n) < 0 ? 0 : n;
}

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

SEC("tc")
int openflow_match(struct __sk_buff *skb) {
  __u8 msg[160];
  __u32 len = read_segment(skb, msg, sizeof(msg));
  if (len < MATCH_AT + 4 || msg[0] != 4 || msg[1] != 14)
    return 0;
  __u32 end = MATCH_AT + be16(msg + MATCH_AT + 2), fixed_bits = 0;
  struct rule rule = {};
  if (end > len)
    return 1;
  for (__u32 at = MATCH_AT + 4; at + 4 <= end; at += 4 + msg[at + 3]) {
    const __u8 *oxm = msg + at;
    bool masked = oxm[2] & 1;
    if (at + 4 + oxm[3] > end)
      return 1;
    if (be16(oxm) != 0x8000)
      continue;
    for (const struct field *f = fields; f < fields + 4; f++) {
      if (f->id != oxm[2] >> 1)
        continue;
      if (oxm[3] != f->size << masked)
        return 1;
      for (int i = 0; i < f->size; i++) {
        __u8 mask = masked ? oxm[4 + f->size + i] : 0xff;
        ((__u8 *)&rule.value)[f->offset + i] = oxm[4 + i] & mask;
        ((__u8 *)&rule.mask)[f->offset + i] = mask;
        fixed_bits += __builtin_popcount(mask);
      }
    }
  }
  if (__builtin_popcount(rule.mask.target) < 8)
    return 2;
  __u16 priority = be16(msg + 30);
  bpf_map_update_elem(&rules, &rule, &priority, BPF_ANY);
  return priority << 8 | fixed_bits % 256;
}

char LICENSE[] SEC("license") = "GPL";
