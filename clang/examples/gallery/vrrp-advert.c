// Checks that a VRRP advertisement lists the addresses configured for its group.
// packet: 02000000000102000000000208004500003012344000ff707cedc0000201c63364072107960300012aee0a0000030a0000010a0000020000000000000000
// returns: 497155

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define PROTO_VRRP 112
#define MAX_ADDRESSES 8

struct vrrp {
  __u8 version_type, id, priority, count, auth, interval;
  __sum16 check;
  __be32 addresses[];
};

struct group {
  __u8 id, count, priority;
  __be32 master;
  __be32 addresses[MAX_ADDRESSES];
};

struct group groups[4] = {{3, 1, 0, 0, {0x0101a8c0}},
                          {7, 3, 100, 0, {0x0100000a, 0x0200000a, 0x0300000a}}};

static bool has_address(const struct group *g, __be32 address) {
  for (int i = 0; i < g->count && i < MAX_ADDRESSES; i++)
    if (g->addresses[i] == address)
      return true;
  return false;
}

SEC("xdp")
int vrrp_advert(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != PROTO_VRRP)
    return 0;
  struct vrrp *v = (void *)ip + ip->ihl * 4;
  if ((void *)(v + 1) > data_end || ip->ttl != 255 || v->version_type != 0x21 ||
      (void *)&v->addresses[v->count] > data_end)
    return 1;

  struct group *g = NULL;
  for (int i = 0; i < 4; i++)
    if (groups[i].id == v->id)
      g = &groups[i];
  if (!g || g->count != v->count)
    return 2;
  for (int i = 0; i < v->count; i++)
    if (!has_address(g, v->addresses[i]))
      return 3;
  if (v->priority > g->priority ||
      (v->priority == g->priority &&
       bpf_ntohl(ip->saddr) > bpf_ntohl(g->master))) {
    g->priority = v->priority;
    g->master = ip->saddr;
  }
  return g->id << 16 | g->priority << 8 | g->count;
}

char LICENSE[] SEC("license") = "GPL";
