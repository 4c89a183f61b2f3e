// Counts the reverse DNS queries for each /24, which give a network sweep away.
// packet: 0200000000010200000000020800450000481234400040113c35c0000201c63364079c40003500340000000901000001000000000000023137033230300231360331373207696e2d61646472046172706100000c0001
// returns: 180423809

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define DNS_HEADER 12
#define TYPE_PTR 12

struct sweep {
  __u64 asked[4];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct sweep);
} networks SEC(".maps");

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

SEC("xdp")
int reverse_lookups(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  static const char suffix[] = "\7in-addr\4arpa";
  __u8 *dns = udp_payload(data, data_end, 53), *end = data_end;
  if (!dns || dns + DNS_HEADER > end || dns[2] & 0x80)
    return 0;

  __u8 *p = dns + DNS_HEADER;
  __u32 address = 0;
  for (int label = 0; label < 4; label++) {
    if (p >= end)
      return 1;
    int len = *p++;
    if (len < 1 || len > 3 || p + len > end)
      return 1;
    __u32 octet = 0;
    for (int i = 0; i < len; i++) {
      if (p[i] < '0' || p[i] > '9')
        return 1;
      octet = octet * 10 + p[i] - '0';
    }
    if (octet > 255)
      return 1;
    address |= octet << 8 * label;
    p += len;
  }
  if (p + sizeof(suffix) + 2 > end ||
      __builtin_memcmp(p, suffix, sizeof(suffix)))
    return 2;
  p += sizeof(suffix);
  if ((p[0] << 8 | p[1]) != TYPE_PTR)
    return 2;

  __u32 network = address >> 8, host = address & 0xff;
  struct sweep s = {}, *old = bpf_map_lookup_elem(&networks, &network);
  if (old)
    s = *old;
  s.asked[host / 64] |= 1ULL << host % 64;
  bpf_map_update_elem(&networks, &network, &s, BPF_ANY);
  int hosts = 0;
  for (int i = 0; i < 4; i++)
    hosts += __builtin_popcountll(s.asked[i]);
  return network << 4 ^ hosts;
}

char LICENSE[] SEC("license") = "GPL";
