// Shortens the client subnet in a DNS query to twenty bits.
// packet: 02000000000102000000000208004500005f1234400040113c1ec0000201c63364079c400035004b00001234010000010000000000010363646e076578616d706c6503636f6d000001000100002904d0000000000017000a000801020304050607080008000700011800cb0071
// returns: 13303920

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_PREFIX 20
#define OPTION_SUBNET 8
__u64 shortened;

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

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u8 *skip_name(__u8 *p, __u8 *end) {
  while (p < end) {
    if (!*p)
      return p + 1;
    if (*p >= 0xc0)
      return p + 2;
    p += *p + 1;
  }
  return NULL;
}

SEC("xdp")
int dns_client_subnet(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *dns = udp_data(data, data_end, 53), *end = data_end;
  if (!dns || dns + 12 > end || be16(dns + 4) != 1 || be16(dns + 6) ||
      be16(dns + 8) || !be16(dns + 10))
    return 0;
  __u8 *p = skip_name(dns + 12, end);
  if (!p || p + 15 > end || p[4] || be16(p + 5) != 41)
    return 0;
  __u32 left = be16(p + 13);
  p += 15;
  if (left > end - p)
    return 1;
  while (left >= 4) {
    __u32 code = be16(p), len = be16(p + 2);
    if (len > left - 4)
      return 1;
    if (code == OPTION_SUBNET && len >= 4 && be16(p + 4) == 1 &&
        p[6] > MAX_PREFIX) {
      __u32 kept = 0;
      for (__u32 i = 0; i < len - 4; i++) {
        int bits = MAX_PREFIX - 8 * (int)i;
        if (bits < 8)
          p[8 + i] &= bits > 0 ? 0xff << (8 - bits) : 0;
        kept = kept << 8 | p[8 + i];
      }
      p[6] = MAX_PREFIX;
      ((struct udphdr *)dns - 1)->check = 0;
      shortened++;
      return kept & 0x7fffffff;
    }
    p += 4 + len;
    left -= 4 + len;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
