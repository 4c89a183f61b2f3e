// Tests a packet against a BGP flow specification that is kept in its wire encoding.
// packet: 02000000000102000000000208004500002b1234400040113c52c0000201c6336407a0282bcb00170000000100000001000073746174730d0a
// returns: 1004

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct rule {
  __u8 size;
  __u8 bytes[63];
};
struct cursor {
  const __u8 *bytes;
  __u32 at, size;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct rule);
} rules SEC(".maps");

static const struct rule fallback = {
    22, {1,    24,   198,  51,   100,  3,    0x81, 17,   5,  0x01, 53,
         0x13, 0x2b, 0xc0, 0xd5, 0x2b, 0xd0, 10,   0x03, 30, 0xc5, 200}};

static int match_prefix(struct cursor *c, __u32 address) {
  if (c->at == c->size)
    return 0;
  __u32 bits = c->bytes[c->at++], prefix = 0;
  if (bits > 32 || (bits + 7) / 8 > c->size - c->at)
    return 0;
  for (__u32 done = 0; done < bits; done += 8)
    prefix |= (__u32)c->bytes[c->at++] << (24 - done);
  return !bits || (prefix ^ address) >> (32 - bits) == 0;
}

static int match_number(struct cursor *c, __u32 field) {
  int any = 0, term = 0;
  __u8 op;
  do {
    if (c->at == c->size)
      return 0;
    op = c->bytes[c->at++];
    __u32 width = 1 << (op >> 4 & 3);
    if (width > c->size - c->at)
      return 0;
    __u64 value = 0;
    while (width--)
      value = value << 8 | c->bytes[c->at++];
    int holds = (op & 4 && field < value) || (op & 2 && field > value) ||
                (op & 1 && field == value);
    if (op & 0x40) {
      term &= holds;
    } else {
      any |= term;
      term = holds;
    }
  } while (!(op & 0x80));
  return any | term;
}

SEC("xdp")
int flowspec_match(struct xdp_md *ctx) {
  struct ethhdr *eth = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5)
    return 0;
  __be16 *ports = (void *)ip + ip->ihl * 4;
  if ((void *)(ports + 2) > end)
    return 0;
  __u32 zero = 0;
  const struct rule *rule = bpf_map_lookup_elem(&rules, &zero);
  if (!rule)
    rule = &fallback;
  struct cursor c = {rule->bytes, 0, rule->size};
  if (c.size > sizeof(rule->bytes))
    return 0;
  int matched = 0;
  while (c.at < c.size) {
    int ok;
    switch (c.bytes[c.at++]) {
    case 1:
      ok = match_prefix(&c, bpf_ntohl(ip->daddr));
      break;
    case 2:
      ok = match_prefix(&c, bpf_ntohl(ip->saddr));
      break;
    case 3:
      ok = match_number(&c, ip->protocol);
      break;
    case 5:
      ok = match_number(&c, bpf_ntohs(ports[1]));
      break;
    case 6:
      ok = match_number(&c, bpf_ntohs(ports[0]));
      break;
    case 10:
      ok = match_number(&c, bpf_ntohs(ip->tot_len));
      break;
    default:
      ok = 0;
    }
    if (!ok)
      return matched;
    matched++;
  }
  return 1000 + matched;
}

char LICENSE[] SEC("license") = "GPL";
