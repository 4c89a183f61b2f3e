// Refuses BACnet writes that use a life-safety priority, and counts the others.
// packet: 0200000000010200000000020800450000361234400040113c47c0000201c63364079c40bac000220000810a001a01040005010f0c0040000719553e4441b400003f4908
// returns: 480520

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct target {
  __u32 object, property;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, struct target);
  __type(value, __u64);
} writes SEC(".maps");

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

SEC("xdp")
int bacnet_property(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = udp_data(data, data_end, 47808), *end = data_end;
  if (!p || p + 10 > end || p[0] != 0x81 || p[4] != 1 || p[5] & 0xa8)
    return 0;
  if (p[6] >> 4 != 0 || p[9] != 15)
    return 0;
  p += 10;

  struct target target = {};
  __u32 priority = 16;
  int depth = 0;
  while (p < end) {
    __u8 tag = *p++;
    __u32 len = tag & 7;
    bool context = tag & 8;
    if (context && len >= 6) {
      depth += len == 6 ? 1 : -1;
      if (depth < 0)
        return 1;
      continue;
    }
    if (!context && tag >> 4 == 1)
      continue;
    if (len == 5) {
      if (p == end)
        return 1;
      len = *p++;
    }
    if (len > end - p)
      return 1;
    if (context && depth == 0 && len <= 4) {
      __u32 value = 0;
      for (__u32 i = 0; i < len; i++)
        value = value << 8 | p[i];
      switch (tag >> 4) {
      case 0:
        target.object = value;
        break;
      case 1:
        target.property = value;
        break;
      case 4:
        priority = value;
        break;
      }
    }
    p += len;
  }
  if (priority <= 2 || priority > 16)
    return 2;
  __u64 one = 1, *count = bpf_map_lookup_elem(&writes, &target);
  if (count)
    __sync_fetch_and_add(count, 1);
  else
    bpf_map_update_elem(&writes, &target, &one, BPF_ANY);
  return (target.object & 0xff) << 16 | (target.property & 0xff) << 8 |
         priority;
}

char LICENSE[] SEC("license") = "GPL";
