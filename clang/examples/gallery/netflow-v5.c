// Adds the records of a NetFlow v5 export to totals by protocol.
// packet: 0200000000010200000000020800450000c41234400040113bb9c0000201c63364079c40080700b00000000500030000000000000000000000000000000000000004cd072cd8be6f9f62ac4c09c28206e7e30000000a00000040000000000000000000000000000006000000000000000000f5b165224a58b791df6af1d8303e61cd0000000b0000061c00000000000000000000000000001100000000000000000073a9bef499bbf4dc7bd2a4f2c8af5bd90000000c00000bf8000000000000000000000000000006000000000000000000
// returns: 492356

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct export_header {
  __be16 version, count;
  __be32 uptime, seconds, nanoseconds, sequence;
  __be16 engine, sampling;
};

struct flow_record {
  __be32 source, destination, next_hop;
  __be16 input, output;
  __be32 packets, octets, first, last;
  __be16 source_port, destination_port;
  __u8 pad, flags, protocol, tos;
  __u8 routing[8];
};

struct totals {
  __u64 packets, octets;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 256);
  __type(key, __u32);
  __type(value, struct totals);
} by_protocol SEC(".maps");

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
int netflow_v5(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct export_header *h = (void *)udp_payload(data, end, 2055);
  if (!h || (void *)(h + 1) > end || h->version != bpf_htons(5))
    return 0;
  struct flow_record *records = (void *)(h + 1);
  int count = bpf_ntohs(h->count);
  if ((void *)(records + count) > end)
    return 1;

  __u64 scale = bpf_ntohs(h->sampling) & 0x3fff, digest = 0;
  for (int i = 0; i < count; i++) {
    __u32 protocol = records[i].protocol;
    struct totals *t = bpf_map_lookup_elem(&by_protocol, &protocol);
    if (!t)
      continue;
    t->packets += scale * bpf_ntohl(records[i].packets);
    t->octets += scale * bpf_ntohl(records[i].octets);
    digest = digest * 31 + t->octets + t->packets;
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
