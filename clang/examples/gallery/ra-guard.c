// Checks the prefixes of a router advertisement against an allowed network.
// packet: 02000000000102000000000286dd6001234500403a4020010db8000000000000000000a1000120010db800010000000000000000000286000000400007080000000000000000010102000000000205010000000005dc030440c000015180000038400000000020010db8001200340000000000000000
// returns: 132964

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ipv6.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct prefix_option {
  __u8 type, units, bits, flags;
  __be32 valid, preferred, reserved;
  __u8 prefix[16];
};

__u8 allowed[16] = {0x20, 0x01, 0x0d, 0xb8, 0x00, 0x10};
__u32 allowed_bits = 44;

static bool same_prefix(const __u8 *a, const __u8 *b, __u32 bits) {
  if (bits > 128)
    return false;
  __u32 whole = bits / 8, rest = bits % 8;
  if (__builtin_memcmp(a, b, whole))
    return false;
  return !rest || (a[whole] ^ b[whole]) >> (8 - rest) == 0;
}

SEC("xdp")
int ra_guard(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ipv6hdr *ip6 = (void *)(data + ETH_HLEN);
  __u8 *icmp = (__u8 *)(ip6 + 1);
  if (icmp + 16 > end || ip6->version != 6 || ip6->nexthdr != IPPROTO_ICMPV6 ||
      icmp[0] != 134)
    return 0;

  __u32 digest = 0;
  for (__u8 *p = icmp + 16; p + 8 <= end; p += p[1] * 8) {
    if (p[1] == 0 || p + p[1] * 8 > end)
      return 1;
    if (p[0] == 5) {
      digest += p[6] << 8 | p[7];
    } else if (p[0] == 3 && p[1] == 4) {
      struct prefix_option *o = (void *)p;
      if (o->bits < allowed_bits ||
          !same_prefix(o->prefix, allowed, allowed_bits))
        return 2;
      digest = digest * 31 + bpf_ntohl(o->valid) + o->bits;
    }
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
