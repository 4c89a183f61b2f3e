// Finds the class of a destination port by binary search in a table of ranges.
// packet: 02000000000102000000000208004500001d1234400040113c60c0000201c63364079c40177a0009000078
// returns: 1048586

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_RANGES 64

struct range {
  __u16 first, last;
  __u32 class;
};

struct range ranges[MAX_RANGES] = {
    {20, 23, 11},     {53, 53, 12},     {80, 88, 13},    {443, 443, 14},
    {5060, 5061, 15}, {6000, 6063, 16}, {8000, 8999, 17}};
__u32 range_count = 7;

static const struct range *find_range(__u16 port) {
  __u32 low = 0, high = range_count;
  if (high > MAX_RANGES)
    return NULL;
  while (low < high) {
    __u32 middle = low + (high - low) / 2;
    if (port < ranges[middle].first)
      high = middle;
    else if (port > ranges[middle].last)
      low = middle + 1;
    else
      return &ranges[middle];
  }
  return NULL;
}

SEC("xdp")
int port_ranges(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if (ip->protocol != IPPROTO_UDP || (void *)(udp + 1) > end)
    return 0;

  __u16 port = bpf_ntohs(udp->dest);
  const struct range *r = find_range(port);
  return r ? (r->class << 16 | (port - r->first)) & 0x7fffffff : 1;
}

char LICENSE[] SEC("license") = "GPL";
