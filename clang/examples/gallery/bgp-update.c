// Extracts the AS path and the announced prefixes of a BGP UPDATE.
// packet: 0200000000010200000000020800450000631234400040063c25c0000201c63364079c4000b3000003e8000007d05018100000000000ffffffffffffffffffffffffffffffff003b02000000184001010040020a02020000fbf00000fbf1400304c000020118c63364100a0119cb007180
// returns: 1871254269

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static void *tcp_payload(void *data, void *end) {
  struct iphdr *ip = data + ETH_HLEN;
  if ((void *)(ip + 1) > end || ip->version != 4 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end)
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

static __u32 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 as_path(const __u8 *p, __u32 len) {
  __u32 hash = 0;
  while (len >= 2 && 2 + p[1] * 4 <= len) {
    __u32 count = p[1];
    for (__u32 i = 0; i < count; i++)
      hash = hash * 31 + bpf_ntohl(*(const __be32 *)(p + 2 + 4 * i));
    p += 2 + 4 * count;
    len -= 2 + 4 * count;
  }
  return hash;
}

SEC("xdp")
int bgp_update(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *m = tcp_payload(data, end);
  if (!m || end - m < 23 || m[18] != 2)
    return 0;
  __u32 size = be16(m + 16), off = 21 + be16(m + 19);
  if (size > end - m || off + 2 > size)
    return 1;
  __u32 attributes_end = off + 2 + be16(m + off), hash = 0;
  if (attributes_end > size)
    return 1;

  for (off += 2; off < attributes_end;) {
    __u32 head = m[off] & 0x10 ? 4 : 3;
    if (off + head > attributes_end)
      return 2;
    __u32 len = head == 4 ? be16(m + off + 2) : m[off + 2];
    if (off + head + len > attributes_end)
      return 2;
    if (m[off + 1] == 2)
      hash = as_path(m + off + head, len);
    off += head + len;
  }
  while (off < size) {
    __u32 bits = m[off++], bytes = (bits + 7) / 8, prefix = 0;
    if (bits > 32 || off + bytes > size)
      return 3;
    __builtin_memcpy(&prefix, m + off, bytes);
    hash = hash * 33 + prefix + bits;
    off += bytes;
  }
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
