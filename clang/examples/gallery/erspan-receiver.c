// Unwraps mirrored frames from ERSPAN and counts the ones that were lost on the way.
// packet: 02000000000102000000000208004500005612344000402f3c09c0000201c6336407100088be0000002910780011000000050200000000010200000000020800450000241234400040113c59c0000201c63364079c400035001000006d6972726f726564
// returns: 17856562

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define GRE_CHECKSUM 0x8000
#define GRE_KEY 0x2000
#define GRE_SEQUENCE 0x1000

struct gre {
  __be16 flags, protocol;
};

struct session {
  __u64 frames, lost;
  __u32 next;
  __u16 vlan;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct session);
} sessions SEC(".maps");

SEC("xdp")
int erspan_receiver(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_GRE || ip->ihl < 5)
    return 0;
  struct gre *gre = (void *)ip + ip->ihl * 4;
  if ((void *)(gre + 1) > data_end)
    return 0;
  __u16 flags = bpf_ntohs(gre->flags);
  bool third = gre->protocol == bpf_htons(ETH_P_ERSPAN2);
  if ((!third && gre->protocol != bpf_htons(ETH_P_ERSPAN)) ||
      !(flags & GRE_SEQUENCE))
    return 0;

  __be32 *sequence = (void *)(gre + 1);
  if (flags & GRE_CHECKSUM)
    sequence++;
  if (flags & GRE_KEY)
    sequence++;
  __be16 *erspan = (void *)(sequence + 1);
  void *inner = erspan + (third ? 6 : 4);
  if (inner > data_end)
    return 1;
  if (third && (bpf_ntohs(erspan[5]) & 1))
    inner += 8;
  if (inner + ETH_HLEN > data_end)
    return 1;

  __u32 id = bpf_ntohs(erspan[1]) & 0x3ff, number = bpf_ntohl(*sequence);
  struct session *s = bpf_map_lookup_elem(&sessions, &id);
  if (!s)
    return 1;
  if (s->frames++ && (__s32)(number - s->next) > 0)
    s->lost += number - s->next;
  s->next = number + 1;
  s->vlan = bpf_ntohs(erspan[0]) & 0xfff;
  if (bpf_xdp_adjust_head(ctx, inner - data))
    return 2;
  return (id << 20 | s->vlan << 8 | (ctx->data_end - ctx->data)) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
