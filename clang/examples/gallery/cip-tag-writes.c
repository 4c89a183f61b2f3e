// Blocks EtherNet/IP writes to the controller tags that are marked read-only.
// packet: 02000000000102000000000208004500006c1234400040063c1cc0000201c6336407a028af12000010000000200050182000000000006f002c000000000000000000000000000000000000000000000000000000020000000000b2001c004d0991054c696e65310091055370656564002803c4000100e8030000
// returns: 311

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct tag {
  char name[48];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct tag);
  __type(value, __u8);
} read_only SEC(".maps");

static __u16 le16(const __u8 *p) { return p[0] | p[1] << 8; }

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static int check_path(const __u8 *p, const __u8 *end) {
  struct tag tag = {};
  int used = 0, element = 0;
  while (end - p >= 2) {
    switch (p[0]) {
    case 0x91: {
      int size = p[1];
      if (size > end - p - 2 || used + size + 1 >= sizeof(tag.name))
        return 1;
      if (used)
        tag.name[used++] = '.';
      for (int i = 0; i < size; i++)
        tag.name[used++] = lower(p[2 + i]);
      if (bpf_map_lookup_elem(&read_only, &tag))
        return 1;
      p += 2 + size + size % 2;
      break;
    }
    case 0x28:
      element = p[1];
      p += 2;
      break;
    case 0x29:
      if (end - p < 4)
        return 1;
      element = le16(p + 2);
      p += 4;
      break;
    default:
      return 1;
    }
  }
  return element * 100 + used;
}

SEC("xdp")
int cip_tag_writes(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->doff < 5 || tcp->dest != bpf_htons(44818))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (p >= end)
    return 0;
  if (end - p < 32 || le16(p) != 0x6f)
    return 0;
  int items = le16(p + 30);
  p += 32;
  while (items-- && end - p >= 4) {
    int type = le16(p), size = le16(p + 2);
    p += 4;
    if (size > end - p)
      return 1;
    if (type == 0xb2 && size >= 2 && p[0] == 0x4d) {
      int path = p[1] * 2;
      return path + 2 > size ? 1 : check_path(p + 2, p + 2 + path);
    }
    p += size;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
