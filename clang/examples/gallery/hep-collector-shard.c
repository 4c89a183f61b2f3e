// Sends HEP capture packets to the collector that owns their correlation identifier.
// packet: 0200000000010200000000020800450000791234400040113c04c0000201c6336407a02823640065000048455033005d0000000100070200000003000a0a00000100000004000a0a0000020000000b0007010000001100186138346234633736653636373130407062780000000f001d425945207369703a31303040706278205349502f322e30
// returns: 10018

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define COLLECTORS 12

struct chunk {
  const __u8 *value;
  __u32 size;
};
struct collector {
  __u8 mac[ETH_ALEN];
  __u16 down;
  __u64 bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, COLLECTORS);
  __type(key, __u32);
  __type(value, struct collector);
} collectors SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static __u32 hash_bytes(const void *data, __u32 size) {
  const __u8 *bytes = data;
  __u32 hash = 2166136261u;
  for (__u32 i = 0; i < size; i++)
    hash = (hash ^ bytes[i]) * 16777619;
  return hash;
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

static struct chunk find_chunk(const __u8 *p, const __u8 *end, __u16 type) {
  while (end - p >= 6) {
    __u16 length = be16(p + 4);
    if (length < 6 || length > end - p)
      break;
    if (!be16(p) && be16(p + 2) == type)
      return (struct chunk){p + 6, length - 6};
    p += length;
  }
  return (struct chunk){};
}

SEC("xdp")
int hep_collector_shard(struct xdp_md *ctx) {
  struct ethhdr *eth = (void *)(long)ctx->data;
  __u8 *end = (void *)(long)ctx->data_end, *hep = udp_payload(eth, end, 9060);
  if (!hep || hep + 6 > end || be32(hep) != 0x48455033)
    return 0;
  __u16 length = be16(hep + 4);
  if (length < 6 || hep + length > end)
    return 1;
  end = hep + length;
  struct chunk id = find_chunk(hep + 6, end, 17);
  __u32 hash;
  if (id.size) {
    hash = hash_bytes(id.value, id.size);
  } else {
    struct chunk from = find_chunk(hep + 6, end, 3),
                 to = find_chunk(hep + 6, end, 4);
    if (from.size != 4 || to.size != 4)
      return 1;
    hash = be32(from.value) ^ be32(to.value);
  }
  for (__u32 step = 0; step < COLLECTORS; step++) {
    __u32 slot = (hash % COLLECTORS + step) % COLLECTORS;
    struct collector *c = bpf_map_lookup_elem(&collectors, &slot);
    if (!c || c->down)
      continue;
    __builtin_memcpy(eth->h_dest, c->mac, ETH_ALEN);
    __sync_fetch_and_add(&c->bytes, length);
    return 1000 * (slot + 1) + id.size;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
