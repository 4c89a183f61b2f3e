// Adds the counters of a StatsD datagram to a map.
// packet: 0200000000010200000000020800450000541234400040113c29c0000201c63364079c401fbd004000007765622e686974733a31327c630a64622e6572726f72733a337c630a7765622e6c6f61643a37307c670a7765622e686974733a33307c630a
// returns: 1324114

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct name {
  char text[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct name);
  __type(value, __u64);
} counters SEC(".maps");

static __u8 *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return (__u8 *)(udp + 1);
}

static __u64 add(struct name *name, __u64 amount) {
  __u64 *total = bpf_map_lookup_elem(&counters, name);
  if (total)
    return *total += amount;
  bpf_map_update_elem(&counters, name, &amount, BPF_ANY);
  return amount;
}

SEC("xdp")
int statsd_counter(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = udp_payload(data, end, 8125);
  if (!p)
    return 0;

  __u32 digest = 0;
  while (p < end) {
    struct name name = {};
    int len = 0;
    for (; p < end && *p != ':'; p++)
      if (len < sizeof(name.text) - 1)
        name.text[len++] = *p;
    __u64 value = 0;
    for (p++; p < end && *p >= '0' && *p <= '9'; p++)
      value = value * 10 + (*p - '0');
    if (p + 2 <= end && p[0] == '|' && p[1] == 'c')
      digest = digest * 257 + add(&name, value) + len;
    while (p < end && *p++ != '\n')
      ;
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
