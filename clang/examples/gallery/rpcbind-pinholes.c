// Opens a pinhole for the universal address in an rpcbind reply.
// packet: 0200000000010200000000020800450000501234400040113c2dc0000201c6336407006fa028003c000000000007000000010000000000000002000000060000000000000000000000000000000f3139322e302e322e312e37382e383000
// returns: 20048

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct pinhole {
  __be32 client, server;
  __u32 port;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct pinhole);
  __type(value, __u64);
} pinholes SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int word(struct __sk_buff *skb, __u32 *off, __u32 *value) {
  __be32 raw;
  if (bpf_skb_load_bytes(skb, *off, &raw, 4))
    return 0;
  *off += 4;
  *value = bpf_ntohl(raw);
  return 1;
}

SEC("tc")
int rpcbind_pinholes(struct __sk_buff *skb) {
  struct iphdr ip;
  struct udphdr udp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_UDP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &udp, sizeof(udp)) ||
      udp.source != bpf_htons(111))
    return 0;
  off += sizeof(udp);
  enum { XID, DIRECTION, STATUS, FLAVOR, VERIFIER, FIELDS };
  __u32 head[FIELDS], accepted, size;
  for (int i = 0; i < FIELDS; i++)
    if (!word(skb, &off, &head[i]))
      return 0;
  if (head[DIRECTION] != 1 || head[STATUS] || head[VERIFIER] > 400)
    return 0;
  off += (head[VERIFIER] + 3) & ~3;
  char text[24];
  if (!word(skb, &off, &accepted) || accepted || !word(skb, &off, &size) ||
      !size || size > sizeof(text) || bpf_skb_load_bytes(skb, off, text, size))
    return 0;
  __u8 parts[6] = {};
  int part = 0, digits = 0;
  for (__u32 i = 0; i < size; i++) {
    if (text[i] == '.') {
      if (!digits || ++part == 6)
        return 1;
      digits = 0;
      continue;
    }
    int value = parts[part] * 10 + text[i] - '0';
    if (!is_digit(text[i]) || value > 255)
      return 1;
    parts[part] = value;
    digits++;
  }
  if (part != 5 || !digits || be32(parts) != bpf_ntohl(ip.saddr))
    return 1;
  struct pinhole hole = {ip.daddr, ip.saddr, be16(parts + 4)};
  __u64 now = bpf_ktime_get_ns();
  bpf_map_update_elem(&pinholes, &hole, &now, BPF_ANY);
  return hole.port;
}

char LICENSE[] SEC("license") = "GPL";
