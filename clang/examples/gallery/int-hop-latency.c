// Walks the in-band telemetry stack of a packet, keeps figures for each switch and finds the slowest hop.
// packet: 02000000000102000000000208004500005f1234400040113c1ec0000201c6336407a0281388004b00001000000f20000405f0000000000000000000000b0001000200000384000000040000000c000100020000bb80010003210000000d00010002000005dc00000011617070
// returns: 12630912

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum {
  NODE_ID,
  PORTS,
  HOP_LATENCY,
  QUEUE,
  INGRESS_TIME,
  EGRESS_TIME,
  WIDE_PORTS,
  UTILIZATION,
  FIELDS
};

struct figures {
  __u64 packets;
  __u64 latency;
  __u32 deepest_queue;
  __u32 worst_latency;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __u32);
  __type(value, struct figures);
} switches SEC(".maps");

static const __u8 field_words[FIELDS] = {1, 1, 1, 1, 2, 2, 2, 1};

static void record(__u32 node, __u32 latency, __u32 queue) {
  struct figures *f = bpf_map_lookup_elem(&switches, &node);
  if (!f) {
    struct figures first = {1, latency, queue, latency};
    bpf_map_update_elem(&switches, &node, &first, BPF_NOEXIST);
    return;
  }
  f->packets++;
  f->latency += latency;
  if (queue > f->deepest_queue)
    f->deepest_queue = queue;
  if (latency > f->worst_latency)
    f->worst_latency = latency;
}

SEC("xdp")
int int_hop_latency(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > data_end || udp->dest != bpf_htons(5000))
    return 0;
  __be32 *shim = (void *)(udp + 1);
  if ((void *)(shim + 4) > data_end || bpf_ntohl(shim[1]) >> 28 != 2)
    return 0;
  __be32 *end = shim + 1 + (bpf_ntohl(shim[0]) & 0xff);
  int hop_words = bpf_ntohl(shim[1]) >> 8 & 0x1f;
  __u16 wanted = bpf_ntohl(shim[2]) >> 16;

  int position[FIELDS], words = 0;
  for (int field = 0; field < FIELDS; field++) {
    position[field] = -1;
    if (wanted & 0x8000 >> field) {
      position[field] = words;
      words += field_words[field];
    }
  }
  if ((void *)end > data_end || words > hop_words || position[NODE_ID] < 0 ||
      position[HOP_LATENCY] < 0)
    return 1;

  __u32 worst = 0, culprit = 0;
  for (__be32 *hop = shim + 4; end - hop >= hop_words; hop += hop_words) {
    __u32 node = bpf_ntohl(hop[position[NODE_ID]]);
    __u32 latency = bpf_ntohl(hop[position[HOP_LATENCY]]);
    __u32 queue =
        position[QUEUE] < 0 ? 0 : bpf_ntohl(hop[position[QUEUE]]) & 0xffffff;
    record(node, latency, queue);
    if (latency > worst) {
      worst = latency;
      culprit = node;
    }
  }
  return (culprit & 0x7ff) << 20 | (worst & 0xfffff);
}

char LICENSE[] SEC("license") = "GPL";
