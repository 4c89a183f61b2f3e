// Grants Port Control Protocol mappings with their peer filters and refuses those made for third parties.
// packet: 02000000000102000000000208004500007c1234400040113c01c0000201c6336407a02814e7006800000201000000001c2000000000000000000000ffffc0000201000102030405060708090a0b060000001f901f90000000000000000000000000000000000200000003000014007801bb00000000000000000000ffffcb0071008100000361626300
// returns: 36001

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_FILTERS 4

struct filter {
  __u8 address[16];
  __u16 port;
  __u16 bits;
};
struct mapping {
  __u32 lifetime;
  __u32 count;
  struct filter filters[MAX_FILTERS];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct mapping);
} mappings SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

SEC("xdp")
int pcp_mappings(struct xdp_md *ctx) {
  __u8 *end = (void *)(long)ctx->data_end;
  __u8 *request = udp_payload((void *)(long)ctx->data, end, 5351);
  if (!request || end - request < 60 || request[0] != 2 || request[1] != 1)
    return 0;
  struct mapping m = {.lifetime = be32(request + 4)};
  __u32 key = request[36] << 16 | be16(request + 40);
  if (m.lifetime > 3600)
    m.lifetime = 3600;
  __u8 *option = request + 60;
  while (end - option >= 4) {
    __u32 length = be16(option + 2), padded = (length + 3) & ~3u;
    if (padded > end - option - 4)
      return 1;
    switch (option[0]) {
    case 1:
      return 2;
    case 2:
      break;
    case 3:
      if (length != 20 || option[5] > 128)
        return 1;
      if (!option[5]) {
        m.count = 0;
        break;
      }
      if (m.count == MAX_FILTERS)
        return 3;
      struct filter *f = &m.filters[m.count++];
      f->bits = option[5];
      f->port = be16(option + 6);
      __builtin_memcpy(f->address, option + 8, 16);
      break;
    default:
      if (option[0] < 128)
        return 4;
    }
    option += 4 + padded;
  }
  if (!m.lifetime)
    bpf_map_delete_elem(&mappings, &key);
  else
    bpf_map_update_elem(&mappings, &key, &m, BPF_ANY);
  return m.lifetime * 10 + m.count;
}

char LICENSE[] SEC("license") = "GPL";
