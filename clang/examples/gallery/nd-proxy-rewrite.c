// Puts a proxy's own link address into the neighbour discovery messages it forwards.
// packet: 02000000000102000000000286dd6000000000283afffe800000000000000000000000000001ff0200000000000000000001ff000002870012340000000020010db80000000000000000000000020e01a1a2a3a4a5a60101020000000002
// returns: 2643391

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ipv6.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const __u8 own_address[ETH_ALEN] = {2, 0, 0, 0xaa, 0xbb, 0xcc};

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static int fixed_size(__u8 type) {
  switch (type) {
  case 133:
    return 8;
  case 134:
    return 16;
  case 135:
  case 136:
    return 24;
  case 137:
    return 40;
  default:
    return 0;
  }
}

SEC("xdp")
int nd_proxy_rewrite(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  __u8 *p = (__u8 *)(eth + 1);
  if (p > end || eth->h_proto != bpf_htons(ETH_P_IPV6))
    return 0;

  struct ipv6hdr *ip = (void *)p;
  __u8 *message = (__u8 *)(ip + 1);
  if (message + 8 > end || ip->nexthdr != 58 || ip->hop_limit != 255)
    return 0;
  int size = bpf_ntohs(ip->payload_len), at = fixed_size(message[0]);
  if (!at || size < at || size > end - message)
    return 0;

  __u32 sum = (__u16)~be16(message + 2);
  while (size - at >= 8) {
    __u8 *option = message + at;
    if (!option[1] || option[1] * 8 > size - at)
      return 1;
    if (option[0] == 1 || option[0] == 2) {
      for (int i = 0; i < ETH_ALEN; i += 2)
        sum += (__u16)~be16(option + 2 + i) + be16(own_address + i);
      __builtin_memcpy(option + 2, own_address, ETH_ALEN);
    }
    at += option[1] * 8;
  }
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  message[2] = ~sum >> 8;
  message[3] = ~sum;
  __builtin_memcpy(eth->h_source, own_address, ETH_ALEN);
  return at << 16 | be16(message + 2);
}

char LICENSE[] SEC("license") = "GPL";
