// Keeps the sorted set of ports that each source has tried, to spot a scan.
// packet: 0200000000010200000000020800450000281234400040063c60c0000201c63364079c400d3d000003e8000007d05002100000000000
// returns: 17641533

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_PORTS 30

struct source {
  __u32 count;
  __u16 port[MAX_PORTS];
};

struct alert {
  __be32 address;
  __u16 lowest, highest;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __be32);
  __type(value, struct source);
} sources SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} alerts SEC(".maps");

static void insert(struct source *s, __u16 port) {
  __u32 at = 0;
  while (at < s->count && s->port[at] < port)
    at++;
  if (at < s->count && s->port[at] == port)
    return;
  for (__u32 i = s->count++; i > at; i--)
    s->port[i] = s->port[i - 1];
  s->port[at] = port;
}

SEC("xdp")
int scan_detector(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if (ip->protocol != IPPROTO_TCP || (void *)(tcp + 1) > end || !tcp->syn ||
      tcp->ack)
    return 0;

  __be32 address = ip->saddr;
  struct source empty = {};
  bpf_map_update_elem(&sources, &address, &empty, BPF_NOEXIST);
  struct source *s = bpf_map_lookup_elem(&sources, &address);
  if (!s)
    return 1;
  if (s->count >= MAX_PORTS) {
    struct alert a = {address, s->port[0], s->port[MAX_PORTS - 1]};
    bpf_ringbuf_output(&alerts, &a, sizeof(a), 0);
    s->count = 0;
  }
  insert(s, bpf_ntohs(tcp->dest));
  return (s->count << 24 ^ s->port[0] << 8 ^ s->port[s->count - 1]) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
