// Drops DNS answers whose NSEC3 records ask for costly hashing and counts the types that the others list.
// packet: 0200000000010200000000020800450000781234400040113c05c0000201c6336407a028811d0064000012348583000100000001000003666f6f076578616d706c650000010001083070396d68617665c0100032000100000e10002a0100000c04aabbccdd14000102030405060708090a0b0c0d0e0f10111213000722010000000290010140
// returns: 1207

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_ITERATIONS 50

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 512);
  __type(key, __u32);
  __type(value, __u64);
} listed_types SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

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

static const __u8 *skip_name(const __u8 *p, const __u8 *end) {
  while (p < end) {
    if (!*p)
      return p + 1;
    if (*p >= 0xc0)
      return p + 2 <= end ? p + 2 : NULL;
    if (*p > 63)
      break;
    p += *p + 1;
  }
  return NULL;
}

static int count_types(const __u8 *p, const __u8 *end) {
  int types = 0;
  while (p < end) {
    if (end - p < 2 || !p[1] || p[1] > 32 || p[1] > end - p - 2)
      return -1;
    for (int bit = 0; bit < p[1] * 8; bit++) {
      if (!(p[2 + bit / 8] & 0x80 >> bit % 8))
        continue;
      __u32 type = p[0] << 8 | bit;
      __u64 *count = bpf_map_lookup_elem(&listed_types, &type);
      if (count)
        ++*count;
      types++;
    }
    p += 2 + p[1];
  }
  return types;
}

SEC("xdp")
int nsec3_iterations(struct xdp_md *ctx) {
  const __u8 *end = (void *)(long)ctx->data_end,
             *dns = udp_payload((void *)(long)ctx->data,
                                (void *)(long)ctx->data_end, 33053);
  if (!dns || dns + 12 > end || !(dns[2] & 0x80) || be16(dns + 4) != 1)
    return 0;
  const __u8 *p = skip_name(dns + 12, end);
  if (!p || p + 4 > end)
    return 1;
  p += 4;
  int result = 0;
  for (int left = be16(dns + 6) + be16(dns + 8); left; left--) {
    p = skip_name(p, end);
    if (!p || end - p < 10 || be16(p + 8) > end - p - 10)
      return 1;
    const __u8 *field = p + 10, *next = field + be16(p + 8);
    if (be16(p) == 50) {
      if (next - field < 6)
        return 1;
      int iterations = be16(field + 2);
      if (iterations > MAX_ITERATIONS)
        return 2;
      field += 4;
      for (int i = 0; i < 2; i++) {
        if (field == next || *field >= next - field)
          return 1;
        field += 1 + *field;
      }
      int types = count_types(field, next);
      if (types < 0)
        return 1;
      result += iterations * 100 + types;
    }
    p = next;
  }
  return result;
}

char LICENSE[] SEC("license") = "GPL";
