// Applies the first matching rule of an access list, using bpf_loop.
// packet: 0200000000010200000000020800450000281234400040063c60c0000201c63364079c4020fb000003e8000007d05002100000000000
// returns: 12321

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_RULES 128

struct rule {
  __u32 network;
  __u8 prefix, protocol;
  __u16 first_port, last_port, action;
  __u32 hits;
};

struct rule rules[MAX_RULES] = {{0x0a000000, 8, 0, 0, 65535, 1},
                                {0xc0000200, 24, IPPROTO_UDP, 0, 65535, 2},
                                {0xc0000200, 25, IPPROTO_TCP, 8000, 8999, 3},
                                {0, 0, 0, 0, 65535, 4}};
__u32 rule_count = 4;

struct query {
  __u32 source;
  __u16 port;
  __u8 protocol;
  int match;
};

static long try_rule(__u32 i, void *arg) {
  struct query *q = arg;
  struct rule *r = &rules[i];
  if (r->prefix > 32 ||
      (r->prefix && (q->source ^ r->network) >> (32 - r->prefix)))
    return 0;
  if ((r->protocol && r->protocol != q->protocol) || q->port < r->first_port ||
      q->port > r->last_port)
    return 0;
  q->match = i;
  return 1;
}

SEC("xdp")
int acl_rules(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  __be16 *ports = (void *)ip + ip->ihl * 4;
  __u32 count = rule_count;
  if ((void *)(ports + 2) > end || count > MAX_RULES)
    return 0;

  struct query q = {bpf_ntohl(ip->saddr), bpf_ntohs(ports[1]), ip->protocol,
                    -1};
  bpf_loop(count, try_rule, &q, 0);
  if (q.match < 0)
    return 1;
  rules[q.match].hits++;
  return (rules[q.match].action << 12 | q.match << 4) +
         (rules[q.match].hits > 0);
}

char LICENSE[] SEC("license") = "GPL";
