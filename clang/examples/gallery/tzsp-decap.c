// Unwraps the Ethernet frame in a TZSP packet and keeps the signal level that its sensor reported.
// packet: 02000000000102000000000208004500005d1234400040113c20c0000201c6336407a02890900049000001000001000a01c41201063c0461702d37010200000000010200000000020800450000211234400040113c5cc0000201c6336407a0280035000d0000696e6e6572
// returns: 60601

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { PADDING = 0, END = 1, RSSI = 10, CHANNEL = 18, SERIAL = 60 };

struct sensor {
  char serial[16];
};

struct reading {
  int rssi, channel;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, struct sensor);
  __type(value, struct reading);
} readings SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

SEC("xdp")
int tzsp_decap(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  __u8 *p = (__u8 *)(udp + 1);
  if (p > end || udp->dest != bpf_htons(37008))
    return 0;
  if (end - p < 4 || p[0] != 1 || p[1] > 1 || be16(p + 2) != 1)
    return 0;
  struct sensor sensor = {};
  struct reading reading = {};
  for (p += 4;;) {
    if (p == end)
      return 1;
    __u8 tag = *p++;
    if (tag == END)
      break;
    if (tag == PADDING)
      continue;
    if (p == end || *p >= end - p)
      return 1;
    __u8 size = *p++;
    if (tag == RSSI && size)
      reading.rssi = size == 1 ? (__s8)*p : (__s16)be16(p);
    else if (tag == CHANNEL && size)
      reading.channel = *p;
    else if (tag == SERIAL)
      for (int i = 0; i < size && i < sizeof(sensor.serial); i++)
        sensor.serial[i] = p[i];
    p += size;
  }
  bpf_map_update_elem(&readings, &sensor, &reading, BPF_ANY);
  int outer = p - data;
  if (end - p < ETH_HLEN || bpf_xdp_adjust_head(ctx, outer))
    return 1;
  return outer * 1000 + reading.channel * 100 + (reading.rssi < -50);
}

char LICENSE[] SEC("license") = "GPL";
