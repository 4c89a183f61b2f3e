// Turns an ICMP echo request into its reply, with a fresh checksum.
// packet: 0200000000010200000000020800450000331234400040013c5ac0000201c633640708000000000700016162636465666768696a6b6c6d6e6f7071727374757677
// returns: 538031044

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct icmp_echo {
  __u8 type, code;
  __u16 checksum, id, sequence;
};

static __u16 checksum(const void *buffer, int len) {
  const __u16 *word = buffer;
  __u32 sum = 0;
  for (; len > 1; len -= 2)
    sum += *word++;
  if (len)
    sum += *(const __u8 *)word;
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  return ~sum;
}

SEC("xdp")
int icmp_echo(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  int len = bpf_ntohs(ip->tot_len) - ip->ihl * 4;
  struct icmp_echo *icmp = (void *)ip + ip->ihl * 4;
  if (ip->protocol != IPPROTO_ICMP || len < (int)sizeof(*icmp) ||
      (void *)icmp + len > end || icmp->type != 8)
    return 1;

  __u8 mac[ETH_ALEN];
  __builtin_memcpy(mac, eth->h_source, ETH_ALEN);
  __builtin_memcpy(eth->h_source, eth->h_dest, ETH_ALEN);
  __builtin_memcpy(eth->h_dest, mac, ETH_ALEN);
  __u32 address = ip->saddr;
  ip->saddr = ip->daddr;
  ip->daddr = address;

  icmp->type = 0;
  icmp->checksum = 0;
  icmp->checksum = checksum(icmp, len);
  return ((icmp->checksum << 15) ^ ip->saddr ^ eth->h_dest[5]) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
