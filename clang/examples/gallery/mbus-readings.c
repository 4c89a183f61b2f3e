// Verifies an M-Bus long frame from a gateway and stores the energy and volume that the meter reports.
// packet: 0200000000010200000000020800450000461234400040113c37c0000201c6336407a028271100320000682424680801727856341224400107550000000c042748010003131531008b1013040302025b3c007c16
// returns: 12713270

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct reading {
  __u64 watt_hours, millilitres;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct reading);
} meters SEC(".maps");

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

static const __u8 widths[16] = {0, 1, 2, 3, 4, 4, 6, 8, 0, 1, 2, 3, 4, 0, 6, 0};

static __u64 decode(const __u8 *p, int width, int bcd) {
  __u64 value = 0;
  for (int i = width - 1; i >= 0; i--)
    value =
        bcd ? value * 100 + (p[i] >> 4) * 10 + (p[i] & 15) : value << 8 | p[i];
  return value;
}

SEC("xdp")
int mbus_readings(struct xdp_md *ctx) {
  __u8 *end = (void *)(long)ctx->data_end,
       *frame = udp_payload((void *)(long)ctx->data, end, 10001);
  if (!frame || end - frame < 21 || frame[0] != 0x68 || frame[1] != frame[2] ||
      frame[1] < 15 || frame[1] + 6 > end - frame || frame[6] != 0x72)
    return 0;
  __u8 *stop = frame + 4 + frame[1], sum = 0;
  for (__u8 *q = frame + 4; q < stop; q++)
    sum += *q;
  if (sum != *stop)
    return 1;
  struct reading r = {};
  __u32 meter = decode(frame + 7, 4, 1);
  __u8 *p = frame + 19;
  while (p < stop) {
    __u8 dif = *p++, last = dif;
    if (dif == 0x2f)
      continue;
    if ((dif & 15) == 15 || (dif & 15) == 13)
      break;
    while (last & 0x80) {
      if (p == stop)
        return 1;
      last = *p++;
    }
    if (p == stop)
      return 1;
    __u8 vif = *p;
    do {
      if (p == stop)
        return 1;
    } while (*p++ & 0x80);
    int width = widths[dif & 15];
    if (width > stop - p)
      return 1;
    __u64 value = decode(p, width, dif & 8);
    p += width;
    if (dif & 0xf0)
      continue;
    for (int power = vif & 7; power; power--)
      value *= 10;
    if (vif >> 3 == 0)
      r.watt_hours = value / 1000;
    else if (vif >> 3 == 2)
      r.millilitres = value;
  }
  bpf_map_update_elem(&meters, &meter, &r, BPF_ANY);
  return (r.watt_hours + r.millilitres) % 1000000007;
}

char LICENSE[] SEC("license") = "GPL";
