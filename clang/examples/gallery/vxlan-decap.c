// Strips the VXLAN headers of known tenants and counts their traffic.
// packet: 0200000000010200000000020800450000601234400040113c1dc0000201c6336407a02812b5004c0000080000000000640002000000000102000000000208004500002d1234400040063c5bc0000201c6336407a0280050102030400000004d501820000000000068656c6c6f00
// returns: 138151936

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct usage {
  __u64 packets, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 16);
  __type(key, __u32);
  __type(value, struct usage);
} usage SEC(".maps");

__u32 tenants[16] = {42, 77, 100};
__u32 tenant_count = 3;

struct outer {
  struct ethhdr eth;
  struct iphdr ip;
  struct udphdr udp;
  __be32 flags, vni;
} __attribute__((packed));

SEC("xdp")
int vxlan_decap(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct outer *o = data;
  if (data + sizeof(*o) + ETH_HLEN > data_end)
    return 0;
  if (o->eth.h_proto != bpf_htons(ETH_P_IP) || o->ip.ihl != 5 ||
      o->ip.protocol != IPPROTO_UDP || o->udp.dest != bpf_htons(4789))
    return 0;

  __u32 vni = bpf_ntohl(o->vni) >> 8, count = tenant_count, slot;
  if (count > 16)
    return 1;
  for (slot = 0; slot < count; slot++)
    if (tenants[slot] == vni)
      break;
  if (slot == count)
    return 2;
  struct usage *u = bpf_map_lookup_elem(&usage, &slot);
  if (!u || bpf_xdp_adjust_head(ctx, sizeof(*o)))
    return 3;

  struct ethhdr *inner = (void *)(long)ctx->data;
  data_end = (void *)(long)ctx->data_end;
  if ((void *)(inner + 1) > data_end)
    return 4;
  u->packets++;
  u->bytes += data_end - (void *)inner;
  return (slot << 26 ^ u->bytes << 16 ^ bpf_ntohs(inner->h_proto)) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
