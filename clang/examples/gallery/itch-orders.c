// Follows the open orders in the ITCH messages of a MoldUDP64 market data packet.
// packet: 0200000000010200000000020800450000b21234400040113bcbc0000201c6336407a0286720009e000053455353494f4e30303100000000000000010004002441000000000000000000000000000000000001420000012c41434d4520202020000003f7002441000000000000000000000000000000000002420000006441434d4520202020000003fc001f45000000000000000000000000000000000001000000780000000000000000001344000000000000000000000000000000000002
// returns: 121800

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct order {
  __u32 shares, price;
};

struct feed {
  struct xdp_md *ctx;
  __u32 off;
  __u64 turnover;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8192);
  __type(key, __u64);
  __type(value, struct order);
} orders SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static long apply(__u32 index, struct feed *f) {
  __u8 m[64];
  if (bpf_xdp_load_bytes(f->ctx, f->off, m, 2))
    return 1;
  __u32 size = be16(m), off = f->off + 2;
  f->off = off + size;
  if (size < 19 || size > sizeof(m))
    return 0;
  if (bpf_xdp_load_bytes(f->ctx, off, m, size))
    return 1;
  __u64 id = 0;
  for (int i = 11; i < 19; i++)
    id = id << 8 | m[i];
  if (m[0] == 'A' && size >= 36) {
    struct order o = {be32(m + 20), be32(m + 32)};
    bpf_map_update_elem(&orders, &id, &o, BPF_ANY);
  } else if ((m[0] == 'E' || m[0] == 'X') && size >= 23) {
    struct order *o = bpf_map_lookup_elem(&orders, &id);
    if (!o)
      return 0;
    __u32 shares = be32(m + 19);
    if (shares > o->shares)
      shares = o->shares;
    if (m[0] == 'E')
      f->turnover += (__u64)shares * o->price;
    if (!(o->shares -= shares))
      bpf_map_delete_elem(&orders, &id);
  } else if (m[0] == 'D')
    bpf_map_delete_elem(&orders, &id);
  return 0;
}

SEC("xdp")
int itch_orders(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  __u8 *p = (__u8 *)(udp + 1);
  if (p > end || udp->dest != bpf_htons(26400))
    return 0;
  if (end - p < 20)
    return 1;
  struct feed f = {ctx, p + 20 - data, 0};
  bpf_loop(be16(p + 18), apply, &f, 0);
  return f.turnover % 1000000007;
}

char LICENSE[] SEC("license") = "GPL";
