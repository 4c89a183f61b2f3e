// Adds up the bytes served per status class from lines in the common log format.
// packet: 0200000000010200000000020800450000aa1234400040113bd3c0000201c63364079c401414009600003139322e302e322e31202d202d205b31302f4f63742f323032343a31333a35353a3336202b303030305d2022474554202f615c226220485454502f312e31222032303020323332360a3139322e302e322e32202d202d205b31302f4f63742f323032343a31333a35353a3337202b303030305d2022474554202f6320485454502f312e312220343034203135330a
// returns: 634625

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define FIELDS 7

struct total {
  __u64 requests, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 6);
  __type(key, __u32);
  __type(value, struct total);
} classes SEC(".maps");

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

static const char *field_end(const char *p, const char *end) {
  char close = *p == '[' ? ']' : *p == '"' ? '"' : 0;
  if (!close) {
    while (p < end && *p != ' ' && *p != '\n')
      p++;
    return p;
  }
  for (p++; p < end; p++) {
    if (*p == close)
      return p + 1;
    if (*p == '\\' && p + 1 < end)
      p++;
  }
  return end;
}

static __u32 to_number(const char *p, const char *end) {
  __u32 n = 0;
  for (; p < end && *p >= '0' && *p <= '9'; p++)
    n = n * 10 + (*p - '0');
  return n;
}

SEC("xdp")
int access_log(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const char *p = (char *)udp_data(data, data_end, 5140), *end = data_end;
  if (!p)
    return 0;
  __u32 served = 0, errors = 0;
  while (p < end) {
    const char *field[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
      if (p >= end)
        return 1;
      field[i] = p;
      p = field_end(p, end) + 1;
    }
    __u32 class = to_number(field[5], end) / 100,
          bytes = to_number(field[6], end);
    struct total *t = bpf_map_lookup_elem(&classes, &class);
    if (!t)
      return 2;
    t->requests++;
    t->bytes += bytes;
    served += bytes;
    errors += class >= 4;
  }
  return (served << 8 | errors) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
