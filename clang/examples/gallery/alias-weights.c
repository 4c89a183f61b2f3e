// Builds an alias table from announced backend weights so that a weighted choice takes one step.
// packet: 0200000000010200000000020800450000341234400040113c49c0000201c6336407a0281bbc00200000776569676874732034302c352c32352c31302c312c31390a
// returns: 1684279616

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BACKENDS 32

struct table {
  __u32 count, total;
  __u32 threshold[BACKENDS];
  __u8 alias[BACKENDS];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct table);
} tables SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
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

SEC("xdp")
int alias_weights(struct xdp_md *ctx) {
  const char *end = (void *)(long)ctx->data_end,
             *p = udp_payload((void *)(long)ctx->data,
                              (void *)(long)ctx->data_end, 7100);
  if (!p || !starts_with(p, end, "weights "))
    return 0;
  p += 8;
  __u32 weight[BACKENDS], count = 0, total = 0;
  do {
    __u32 value = 0;
    if (count == BACKENDS || p == end || !is_digit(*p))
      return 1;
    while (p < end && is_digit(*p)) {
      value = value * 10 + (*p++ - '0');
      if (value > 65535)
        return 1;
    }
    weight[count++] = value;
    total += value;
  } while (p < end && *p++ == ',');
  __u32 zero = 0;
  struct table *table = bpf_map_lookup_elem(&tables, &zero);
  if (!table || !total)
    return 2;
  __u8 small[BACKENDS], large[BACKENDS];
  int smalls = 0, larges = 0;
  for (__u32 i = 0; i < count; i++) {
    weight[i] *= count;
    table->threshold[i] = total;
    table->alias[i] = i;
    if (weight[i] < total)
      small[smalls++] = i;
    else
      large[larges++] = i;
  }
  while (smalls && larges) {
    __u8 poor = small[--smalls], rich = large[larges - 1];
    table->threshold[poor] = weight[poor];
    table->alias[poor] = rich;
    weight[rich] -= total - weight[poor];
    if (weight[rich] < total) {
      larges--;
      small[smalls++] = rich;
    }
  }
  table->count = count;
  table->total = total;
  return (hash_bytes(table->alias, count) ^
          hash_bytes(table->threshold, count * 4)) >>
         1;
}

char LICENSE[] SEC("license") = "GPL";
