// Reads the options that trail a UDP datagram and cuts them off for hosts that do not know them.
// packet: 0200000000010200000000020800450000381234400040113c45c0000201c6336407a0281194000d000068656c6c6f00000001040405a00606112233447fff0008aabbccdd00
// returns: 144003

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct learned {
  __u32 token;
  __u32 datagram_size;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __be32);
  __type(value, struct learned);
} senders SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static __u16 header_checksum(const struct iphdr *ip) {
  const __u16 *word = (const __u16 *)ip;
  __u32 sum = 0;
  for (int i = 0; i < ip->ihl * 2; i++)
    sum += word[i];
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  return ~sum;
}

SEC("xdp")
int udp_surplus_options(struct xdp_md *ctx) {
  struct ethhdr *eth = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > data_end)
    return 0;
  __u8 *base = (__u8 *)ip;
  __u32 total = bpf_ntohs(ip->tot_len),
        kept = ip->ihl * 4 + bpf_ntohs(udp->len);
  if (bpf_ntohs(udp->len) < 8 || kept >= total ||
      (void *)(base + total) > data_end)
    return 0;
  struct learned seen = {};
  int options = 0;
  for (__u32 at = kept + kept % 2 + 2; at < total && base[at];) {
    __u8 kind = base[at];
    if (kind == 1) {
      at++;
      continue;
    }
    if (total - at < 2)
      return 1;
    __u32 length = base[at + 1];
    if (length == 255) {
      if (total - at < 4 || (length = be16(base + at + 2)) < 4)
        return 1;
    }
    if (length < 2 || length > total - at || kind >= 192)
      return 1;
    if (kind == 4 && length == 4)
      seen.datagram_size = be16(base + at + 2);
    else if (kind == 6 && length == 6)
      seen.token = be32(base + at + 2);
    options++;
    at += length;
  }
  __be32 sender = ip->saddr;
  bpf_map_update_elem(&senders, &sender, &seen, BPF_ANY);
  ip->tot_len = bpf_htons(kept);
  ip->check = 0;
  ip->check = header_checksum(ip);
  if (bpf_xdp_adjust_tail(ctx, (int)(base + kept - (__u8 *)data_end)))
    return 2;
  return seen.datagram_size * 100 + options;
}

char LICENSE[] SEC("license") = "GPL";
