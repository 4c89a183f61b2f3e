// Reads the options of a Geneve header and strips the outer headers.
// packet: 0200000000010200000000020800450000641234400040113c19c0000201c63364079c4017c1005000000500655800abcd00010280010000002a01030502111111112222222202000000000102000000000208004500001e1234400040113c5fc0000201c63364079c400007000a0000696e
// returns: 834015878

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct geneve_option {
  __be16 class;
  __u8 type, words;
  __be32 data[];
};

static __u8 *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return (__u8 *)(udp + 1);
}

SEC("xdp")
int geneve_options(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *geneve = udp_payload(data, end, 6081);
  if (!geneve || geneve + 8 > end)
    return 0;
  __u8 *inner = geneve + 8 + (geneve[0] & 0x3f) * 4;
  if (inner + ETH_HLEN > end)
    return 1;

  __u32 digest = geneve[4] << 16 | geneve[5] << 8 | geneve[6];
  for (__u8 *p = geneve + 8; p < inner;) {
    struct geneve_option *option = (void *)p;
    int words = option->words & 0x1f;
    p += sizeof(*option) + words * 4;
    if (p > inner)
      return 2;
    digest = digest * 31 + bpf_ntohs(option->class) + option->type;
    for (int i = 0; i < words; i++)
      digest ^= bpf_ntohl(option->data[i]);
  }

  if (bpf_xdp_adjust_head(ctx, inner - data))
    return 3;
  return (digest + ctx->data_end - ctx->data) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
