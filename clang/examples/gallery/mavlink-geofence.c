// Checks the positions in a MAVLink stream against a polygonal fence.
// packet: 0200000000010200000000020800450000651234400040113c18c0000201c63364079c4038d60051000000fd0c00000107012100000100000020a1070020a107000000fd0c000002070121000002000000a0bb0d00c02709000000fd0c00000507012100000500000020d61300c02709000000
// returns: 196867

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_CORNERS 12
#define GLOBAL_POSITION 33

struct point {
  __s32 lat, lon;
};

struct position {
  __u32 time;
  struct point where;
};
struct point fence[MAX_CORNERS] = {
    {0, 0}, {100, 0}, {120, 80}, {60, 120}, {0, 90}};
__u32 corners = 5;
__u8 next_sequence[256];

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

static bool inside(__s16 lat, __s16 lon) {
  bool in = false;
  __u32 n = corners;
  if (n < 3 || n > MAX_CORNERS)
    return true;
  for (__u32 i = 0, j = n - 1; i < n; j = i++) {
    __s64 x1 = (__s16)fence[i].lat, y1 = (__s16)fence[i].lon,
          x2 = (__s16)fence[j].lat, y2 = (__s16)fence[j].lon;
    if ((y1 > lon) != (y2 > lon) &&
        lat < x1 + (x2 - x1) * (lon - y1) / (y2 - y1))
      in = !in;
  }
  return in;
}

SEC("tc")
int mavlink_geofence(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u8 *p = udp_data(data, data_end, 14550), *end = data_end;
  if (!p)
    return 0;
  __u32 lost = 0, outside = 0, fixes = 0;
  while (end - p >= 12) {
    if (*p != 0xfd) {
      p++;
      continue;
    }
    __u32 len = p[1], size = 12 + len + (p[2] & 1 ? 13 : 0);
    if (size > end - p)
      break;
    lost += (__u8)(p[4] - next_sequence[p[5]]);
    next_sequence[p[5]] = p[4] + 1;
    if (p[7] == GLOBAL_POSITION && !p[8] && !p[9]) {
      // The sender leaves out trailing zeros.
      struct position pos = {};
      __builtin_memcpy(&pos, p + 10, len < sizeof(pos) ? len : sizeof(pos));
      outside += !inside(pos.where.lat / 10000, pos.where.lon / 10000);
      fixes++;
    }
    p += size;
  }
  return lost << 16 | outside << 8 | fixes;
}

char LICENSE[] SEC("license") = "GPL";
