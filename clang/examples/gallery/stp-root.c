// Elects the root port of a bridge from the spanning-tree messages heard on each port.
// packet: 020000000001020000000002002642420300000000001000020000000005000000048000020000000009800201001400020000f0
// returns: 1507840

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define PORTS 8

struct vector {
  __u8 root[8];
  __be32 cost;
  __u8 bridge[8];
  __be16 port;
} __attribute__((packed));

struct bpdu {
  __u8 llc[3];
  __be16 protocol;
  __u8 version, type, flags;
  struct vector vector;
  __be16 age, max_age;
} __attribute__((packed));

struct port {
  struct vector heard;
  bool valid, guarded;
  __u32 link_cost;
};
struct port ports[PORTS] = {
    {.link_cost = 19},
    {{{0x10, 0, 2, 0, 0, 0, 0, 5}, 0x64000000}, true, false, 4},
    {{{0x80}}, true, false, 4}};

static struct vector through(const struct port *p) {
  struct vector v = p->heard;
  v.cost = bpf_htonl(bpf_ntohl(v.cost) + p->link_cost);
  return v;
}

SEC("xdp")
int stp_root(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct bpdu *b = data + ETH_HLEN;
  if ((void *)(b + 1) > data_end || b->llc[0] != 0x42 || b->protocol ||
      b->type == 0x80)
    return 0;
  struct port *in = &ports[ctx->rx_queue_index % PORTS];
  if (in->guarded || bpf_ntohs(b->age) >= bpf_ntohs(b->max_age))
    return 1;
  in->heard = b->vector;
  in->valid = true;

  struct vector best = through(in);
  __u32 root_port = in - ports, alternates = 0;
  for (__u32 i = 0; i < PORTS; i++) {
    if (!ports[i].valid)
      continue;
    struct vector v = through(&ports[i]);
    if (__builtin_memcmp(&v, &best, sizeof(v)) < 0) {
      best = v;
      root_port = i;
    }
  }
  for (__u32 i = 0; i < PORTS; i++)
    if (i != root_port && ports[i].valid &&
        !__builtin_memcmp(ports[i].heard.root, best.root, sizeof(best.root)))
      alternates |= 1 << i;
  return (bpf_ntohl(best.cost) & 0x7fff) << 16 | alternates << 8 | root_port;
}

char LICENSE[] SEC("license") = "GPL";
