// Expands the compressed prefixes of Babel updates and keeps the better routes.
// packet: 02000000000102000000000208004500005f1234400040113c1ec0000201c63364079c401a28004b00002a02003f0008120280400001900007006020010db800010002080c020040060190000700800003080c020040060190000700700003080c020040060190000600100003
// returns: 769

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct prefix {
  __u8 bytes[16], bits;
};

struct route {
  __u16 sequence, metric;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, struct prefix);
  __type(value, struct route);
} routes SEC(".maps");

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static bool offer(const struct prefix *p, struct route r) {
  if (r.metric == 0xffff)
    return !bpf_map_delete_elem(&routes, p);
  struct route *old = bpf_map_lookup_elem(&routes, p);
  if (old) {
    __s16 newer = r.sequence - old->sequence;
    if (newer < 0 || (!newer && r.metric >= old->metric))
      return false;
  }
  return !bpf_map_update_elem(&routes, p, &r, BPF_ANY);
}

SEC("xdp")
int babel_updates(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = udp_data(data, data_end, 6696);
  if (!p || (void *)(p + 4) > data_end || p[0] != 42 || p[1] != 2)
    return 0;
  __u8 *end = p + 4 + be16(p + 2), base[16] = {};
  __u32 taken = 0, ignored = 0;
  if ((void *)end > data_end)
    return 1;
  for (p += 4; p < end;) {
    if (!*p) {
      p++;
      continue;
    }
    if (end - p < 2 || end - p - 2 < p[1])
      return 1;
    __u8 *body = p + 2, type = p[0], len = p[1];
    p = body + len;
    if (type != 8 || len < 10 || body[0] != 2)
      continue;
    struct prefix prefix = {.bits = body[2]};
    int size = (prefix.bits + 7) / 8, omitted = body[3];
    if (size > 16 || omitted > size || 10 + size - omitted > len)
      return 1;
    __builtin_memcpy(prefix.bytes, base, omitted);
    __builtin_memcpy(prefix.bytes + omitted, body + 10, size - omitted);
    if (body[1] & 0x80)
      __builtin_memcpy(base, prefix.bytes, sizeof(base));
    if (offer(&prefix, (struct route){be16(body + 6), be16(body + 8)}))
      taken++;
    else
      ignored++;
  }
  return taken << 8 | ignored;
}

char LICENSE[] SEC("license") = "GPL";
