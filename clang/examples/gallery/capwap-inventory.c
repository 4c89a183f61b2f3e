// Records the model, serial number and radios of an access point from its CAPWAP discovery.
// packet: 0200000000010200000000020800450000641234400040113c19c0000201c6336407a028147e0050000000100200000000000000000100003b0000140001010026001d000000090000000741502d333730300001000a534e303034323133333704180005010000000d041800050200000002
// returns: 172

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct access_point {
  char model[24], serial[24];
  __u32 radios[4];
};

struct element {
  __u16 type, size;
  const __u8 *value;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, __be32);
  __type(value, struct access_point);
} inventory SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static const __u8 *next(const __u8 *p, const __u8 *end, struct element *e) {
  if (end - p < 4)
    return NULL;
  e->type = be16(p);
  e->size = be16(p + 2);
  e->value = p + 4;
  return e->size <= end - e->value ? e->value + e->size : NULL;
}

static int copy_text(char *to, int room, const struct element *e) {
  int n = e->size < room ? e->size : room - 1;
  for (int i = 0; i < n; i++)
    to[i] = e->value[i] >= ' ' && e->value[i] < 127 ? e->value[i] : '?';
  to[n] = 0;
  return n;
}

SEC("xdp")
int capwap_inventory(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  __u8 *p = (__u8 *)(udp + 1);
  if (p > end || udp->dest != bpf_htons(5246))
    return 0;
  if (end - p < 8 || p[0])
    return 0;
  p += (p[1] >> 3) * 4;
  if (end - p < 8 || be32(p) != 1)
    return 0;
  struct access_point ap = {};
  struct element e, sub;
  int copied = 0, radios = 0;
  for (const __u8 *at = p + 8; (at = next(at, end, &e));) {
    if (e.type == 38 && e.size >= 4) {
      for (const __u8 *q = e.value + 4; (q = next(q, at, &sub));) {
        if (sub.type == 0)
          copied += copy_text(ap.model, sizeof(ap.model), &sub);
        else if (sub.type == 1)
          copied += copy_text(ap.serial, sizeof(ap.serial), &sub);
      }
    } else if (e.type == 1048 && e.size == 5 && radios < 4)
      ap.radios[radios++] = be32(e.value + 1);
  }
  __be32 source = ip->saddr;
  bpf_map_update_elem(&inventory, &source, &ap, BPF_ANY);
  return copied * 10 + radios;
}

char LICENSE[] SEC("license") = "GPL";
