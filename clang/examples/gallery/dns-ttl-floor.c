// Raises the short TTLs in a DNS answer so that clients cache it for longer.
// packet: 02000000000102000000000208004500006f1234400040113c0ec0000201c633640700359c40005b000000078180000100030000000003777777076578616d706c65036f72670000010001c00c000500010000001400060363646ec010c02d00010001000000050004c0000250c02d00010001000003840004c0000251
// returns: 261122

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MIN_TTL 60

struct dns_header {
  __be16 id, flags, questions, answers, authorities, additionals;
};

struct dns_record {
  __be16 type, class;
  __be32 ttl;
  __be16 length;
} __attribute__((packed));

static __u8 *skip_name(__u8 *p, __u8 *end) {
  while (p < end) {
    if (*p == 0)
      return p + 1;
    if ((*p & 0xc0) == 0xc0)
      return p + 2 <= end ? p + 2 : NULL;
    p += *p + 1;
  }
  return NULL;
}

SEC("xdp")
int dns_ttl_floor(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  struct dns_header *dns = (void *)(udp + 1);
  if ((void *)(dns + 1) > data_end || udp->source != bpf_htons(53) ||
      dns->questions != bpf_htons(1))
    return 0;

  __u8 *p = skip_name((__u8 *)(dns + 1), data_end);
  if (!p)
    return 1;
  p += 4;
  __u32 raised = 0, total = 0;
  int answers = bpf_ntohs(dns->answers);
  for (int i = 0; i < answers; i++) {
    struct dns_record *rr = (void *)skip_name(p, data_end);
    if (!rr || (void *)(rr + 1) > data_end)
      return 1;
    if (bpf_ntohl(rr->ttl) < MIN_TTL) {
      rr->ttl = bpf_htonl(MIN_TTL);
      udp->check = 0;
      raised++;
    }
    total += bpf_ntohl(rr->ttl);
    p = (__u8 *)(rr + 1) + bpf_ntohs(rr->length);
  }
  return (total << 8 | raised) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
