// Validates an Avro record against a registered schema and extracts one field.
// packet: 0200000000010200000000020800450000331234400040113c4ac0000201c63364079c401f91001f00000000000001f6010a6e6f7274680200060204060001c413
// returns: 1266

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum type { END, LONG, STRING, OPTIONAL_LONG, LONG_ARRAY, BOOLEAN, DOUBLE };

struct schema {
  __u8 fields[15], wanted;
};
struct schema schemas[4] = {
    [1] = {{LONG, STRING, OPTIONAL_LONG, LONG_ARRAY, BOOLEAN, LONG}, 5}};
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

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static bool read_long(const __u8 **p, const __u8 *end, __s64 *out) {
  __u64 bits = 0;
  for (int shift = 0; shift < 64 && *p < end; shift += 7) {
    __u8 b = *(*p)++;
    bits |= (__u64)(b & 127) << shift;
    if (b < 128) {
      *out = bits >> 1 ^ -(bits & 1);
      return true;
    }
  }
  return false;
}

SEC("xdp")
int avro_record(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const __u8 *p = udp_data(data, data_end, 8081), *end = data_end;
  if (!p || p + 5 > end || p[0])
    return 0;
  __u32 id = be32(p + 1);
  if (id >= 4)
    return 0;
  const struct schema *s = &schemas[id];
  __s64 result = 0;
  p += 5;
  for (int i = 0; i < 15 && s->fields[i] != END; i++) {
    __s64 value = 0, item;
    if (s->fields[i] == DOUBLE) {
      if (end - p < 8)
        return 1;
      p += 8;
      continue;
    }
    if (!read_long(&p, end, &value))
      return 1;
    switch (s->fields[i]) {
    case STRING:
      if (value < 0 || value > end - p)
        return 1;
      p += value;
      break;
    case OPTIONAL_LONG:
      if (value && !read_long(&p, end, &value))
        return 1;
      break;
    case LONG_ARRAY:
      while (value > 0) {
        if (!read_long(&p, end, &item))
          return 1;
        if (!--value && !read_long(&p, end, &value))
          return 1;
      }
      break;
    }
    if (i == s->wanted)
      result = value;
  }
  return p == end ? 16 + (result & 0xffffff) : 2;
}

char LICENSE[] SEC("license") = "GPL";
