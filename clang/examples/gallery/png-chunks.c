// Checks the order of the chunks in an uploaded PNG and measures its metadata.
// packet: 0200000000010200000000020800450000a31234400040063be5c0000201c6336407a0281f90102030400000004d501820000000000089504e470d0a1a0a0000000d49484452000000400000003008020000002e29eb480000000d744558745469746c6500686172626f757211bf6ef800000014494441540000000000000000000000000000000000000000a339cd0e0000000949444154000000000000000000a130b1530000000049454e44ae426082
// returns: 852434

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_PIXELS 50000000
enum stage { START, HEADER, PIXELS, TRAILER };

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static bool is(const __u8 *chunk, const char *type) {
  return !__builtin_memcmp(chunk + 4, type, 4);
}

SEC("xdp")
int png_chunks(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const __u8 *p = tcp_data(data, data_end, 8080), *end = data_end;
  if (!p || end - p < 8 || __builtin_memcmp(p, "\x89PNG\r\n\x1a\n", 8))
    return 0;
  enum stage stage = START;
  __u32 pixels = 0, metadata = 0;
  for (p += 8; end - p >= 12;) {
    __u32 len = be32(p);
    if (len > end - p - 12)
      break;
    for (int i = 4; i < 8; i++)
      if ((p[i] | 32) < 'a' || (p[i] | 32) > 'z')
        return 1;
    if (stage == START) {
      if (!is(p, "IHDR") || len != 13)
        return 1;
      if ((__u64)be32(p + 8) * be32(p + 12) > MAX_PIXELS)
        return 2;
      stage = HEADER;
    } else if (is(p, "IDAT")) {
      if (stage == TRAILER)
        return 1;
      stage = PIXELS;
      pixels += len;
    } else if (is(p, "IEND")) {
      if (p + 12 != end)
        return 3;
    } else {
      if (stage == PIXELS)
        stage = TRAILER;
      if (p[4] & 32)
        metadata += len;
      else if (!is(p, "PLTE"))
        return 1;
    }
    p += 12 + len;
  }
  return (metadata << 16 | pixels << 4 | stage) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
