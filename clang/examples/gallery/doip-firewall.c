// Lets a tester send a vehicle only the diagnostic services that its session permits.
// packet: 02000000000102000000000208004500006b1234400040063c1dc0000201c6336407a02834581020304000000001501820000000000002fd8001000000070e00100122f19002fd8001000000060e001001100302fd80010000000b0e0010012ef1980102030402fd80010000000b0e00100122f187f189f18c
// returns: 2907559

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct session {
  __u32 level, reads;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, struct session);
} sessions SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static const struct {
  __u8 service, level;
} rules[] = {{0x10, 1}, {0x19, 1}, {0x22, 1}, {0x3e, 1}, {0x14, 3},
             {0x2e, 3}, {0x31, 3}, {0x34, 2}, {0x36, 2}};

static int permitted(__u8 service, __u32 level) {
  for (unsigned i = 0; i < sizeof(rules) / sizeof(*rules); i++)
    if (rules[i].service == service)
      return rules[i].level == 1 || rules[i].level == level;
  return 0;
}

SEC("tc")
int doip_firewall(struct __sk_buff *skb) {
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
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(13400))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  __u32 result = 2;
  while (end - p >= 8) {
    __u32 size = be32(p + 4);
    if ((p[0] ^ p[1]) != 0xff || size > end - p - 8)
      return 1;
    __u8 *body = p + 8;
    int type = be16(p + 2);
    p = body + size;
    if (type != 0x8001 || size < 5)
      continue;
    __u32 pair = be32(body);
    struct session fresh = {.level = 1};
    bpf_map_update_elem(&sessions, &pair, &fresh, BPF_NOEXIST);
    struct session *s = bpf_map_lookup_elem(&sessions, &pair);
    if (!s || !permitted(body[4], s->level))
      return 1;
    if (body[4] == 0x10 && size > 5)
      s->level = body[5] & 0x7f;
    if (body[4] == 0x22)
      for (__u8 *id = body + 5; p - id >= 2; id += 2) {
        if (be16(id) >= 0xfd00)
          return 1;
        s->reads++;
      }
    result = result * 31 + body[4] + s->reads;
  }
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
