// Adds this node to the IOAM trace of an IPv6 packet and finds the slowest hop.
// packet: 02000000000102000000000286dd600000000030004020010db800000000000000000000000120010db80001000000000000000000073b050100312a0000007b100490000000000000000000000000000000000000003e0000020000076c3f000001000004b0
// returns: 45875714

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ipv6.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define OPTION_IOAM 0x31
#define NAMESPACE 123

struct trace {
  __u8 option, length, reserved, kind;
  __be16 namespace;
  __u8 node_words, free_words;
  __be32 fields;
};

struct node {
  __be32 hop_and_id, time;
};
const volatile __u32 node_id = 3;

SEC("xdp")
int ioam_trace(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ipv6hdr *ip = data + ETH_HLEN;
  __u8 *hop = (__u8 *)(ip + 1);
  if ((void *)(hop + 8) > data_end || ip->version != 6 ||
      ip->nexthdr != IPPROTO_HOPOPTS)
    return 0;
  __u8 *end = hop + 8 * (hop[1] + 1), *p = hop + 2;
  if ((void *)end > data_end)
    return 1;
  while (p + 2 <= end && *p != OPTION_IOAM)
    p += *p ? 2 + p[1] : 1;
  struct trace *t = (void *)p;
  if ((__u8 *)(t + 1) > end || t->length < 10 || p + 2 + t->length > end)
    return 0;
  if (t->kind || t->namespace != bpf_htons(NAMESPACE) ||
      t->node_words >> 3 != 2)
    return 0;
  struct node *nodes = (void *)(t + 1);
  __u32 room = (t->length - 10) / sizeof(*nodes),
        spare = (t->free_words & 127) / 2;
  if (spare > room)
    return 1;

  __u32 slowest = 0, culprit = 0;
  for (__u32 i = spare; i + 1 < room; i++) {
    __u32 delay = bpf_ntohl(nodes[i].time) - bpf_ntohl(nodes[i + 1].time);
    if (delay > slowest) {
      slowest = delay;
      culprit = bpf_ntohl(nodes[i].hop_and_id);
    }
  }
  if (spare) {
    nodes[spare - 1].hop_and_id =
        bpf_htonl((__u32)ip->hop_limit << 24 | node_id);
    nodes[spare - 1].time = bpf_htonl(bpf_ktime_get_ns() / 1000 % 1000000);
    t->free_words -= 2;
  } else
    t->node_words |= 4;
  return (slowest & 0x7fff) << 16 | (culprit & 255) << 8 | t->free_words;
}

char LICENSE[] SEC("license") = "GPL";
