// Inserts a TCP option with the address and port of the client, so that a backend behind full NAT can learn them.
// packet: 02000000000102000000000208004500003c1234400040063c4cc0000201c6336407a0280050102030400000004da0022000589a0000020405b40402080a000102030000000001030307
// returns: 4511838

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define OPTION_CLIENT 254

struct client_option {
  __u8 kind;
  __u8 length;
  __be16 port;
  __be32 address;
};

static __u16 checksum(const void *start, const void *end, __u32 sum) {
  const __u8 *p = start;
  for (; (const void *)(p + 2) <= end; p += 2)
    sum += p[0] << 8 | p[1];
  if ((const void *)p < end)
    sum += *p << 8;
  while (sum > 0xffff)
    sum = (sum >> 16) + (sum & 0xffff);
  return bpf_htons(~sum);
}

SEC("xdp")
int client_address_option(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5)
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  struct client_option option = {OPTION_CLIENT, sizeof(option), tcp->source,
                                 ip->saddr};
  int ip_size = ip->ihl * 4, total = bpf_ntohs(ip->tot_len);
  if (!tcp->syn || tcp->doff > 13 || total < ip_size + tcp->doff * 4 ||
      total > 1500 - (int)sizeof(option) || (void *)ip + total > data_end)
    return 0;
  int moved = ETH_HLEN + ip_size + sizeof(*tcp);
  total += sizeof(option);

  if (bpf_xdp_adjust_head(ctx, -(int)sizeof(option)))
    return 1;
  __u8 *frame = (__u8 *)(long)ctx->data;
  __u8 *end = frame + ETH_HLEN + total;
  if (end > (__u8 *)(long)ctx->data_end)
    return 1;
  for (int i = 0; i < moved; i++)
    frame[i] = frame[i + sizeof(option)];
  __builtin_memcpy(frame + moved, &option, sizeof(option));

  ip = (void *)(frame + ETH_HLEN);
  tcp = (void *)ip + ip_size;
  ip->tot_len = bpf_htons(total);
  ip->check = 0;
  ip->check = checksum(ip, tcp, 0);
  tcp->doff += sizeof(option) / 4;
  __u32 source = bpf_ntohl(ip->saddr), target = bpf_ntohl(ip->daddr);
  __u32 pseudo = (source >> 16) + (source & 0xffff) + (target >> 16) +
                 (target & 0xffff) + IPPROTO_TCP + total - ip_size;
  tcp->check = 0;
  tcp->check = checksum(tcp, end, pseudo);
  return total << 16 | bpf_ntohs(tcp->check);
}

char LICENSE[] SEC("license") = "GPL";
