// Computes the Toeplitz hash of IPv4 or IPv6 addresses to pick a queue.
// packet: 02000000000102000000000286dd60012345000c114020010db8000000000000000000a1000120010db80001000000000000000000029c4012b5000c000061626364
// returns: 969907365

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/ipv6.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u8 rss_key[40] = "a forty byte key for receive scaling...";
__u8 indirection[128] = {[0 ... 63] = 1, [64 ... 127] = 2};

static __u32 toeplitz(const __u8 *in, int len) {
  __u32 window =
      (__u32)rss_key[0] << 24 | rss_key[1] << 16 | rss_key[2] << 8 | rss_key[3];
  __u32 hash = 0;
  for (int i = 0; i < len; i++) {
    for (int bit = 7; bit >= 0; bit--) {
      if (in[i] >> bit & 1)
        hash ^= window;
      window = window << 1 | (rss_key[i + 4] >> bit & 1);
    }
  }
  return hash;
}

SEC("xdp")
int toeplitz_rss(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  if (data + ETH_HLEN > end)
    return 0;

  int offset, len;
  if (eth->h_proto == bpf_htons(ETH_P_IP)) {
    offset = offsetof(struct iphdr, saddr);
    len = 8;
  } else if (eth->h_proto == bpf_htons(ETH_P_IPV6)) {
    offset = offsetof(struct ipv6hdr, saddr);
    len = 32;
  } else {
    return 0;
  }
  __u8 *addresses = data + ETH_HLEN + offset;
  if (addresses + len > end)
    return 1;
  __u32 hash = toeplitz(addresses, len);
  return (hash >> 4 << 2 | indirection[hash % 128]) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
