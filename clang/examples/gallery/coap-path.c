// Joins the Uri-Path options of a CoAP request into one path.
// packet: 0200000000010200000000020800450000401234400040113c3dc0000201c63364079c401633002c000042011234aabbb773656e736f72730d036c6976696e672d726f6f6d2d6c616d701132ff01
// returns: 1185030495

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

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

// Nibbles 13 and 14 announce one and two more bytes.
static int extend(int nibble, __u8 **p, __u8 *end) {
  if (nibble < 13)
    return nibble;
  int bytes = nibble - 12;
  if (nibble == 15 || *p + bytes > end)
    return -1;
  int value = bytes == 1 ? 13 + (*p)[0] : 269 + ((*p)[0] << 8 | (*p)[1]);
  *p += bytes;
  return value;
}

SEC("xdp")
int coap_path(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = udp_payload(data, end, 5683);
  if (!p || p + 4 > end || p[0] >> 6 != 1)
    return 0;
  p += 4 + (p[0] & 15);

  char path[64];
  __u32 used = 0, number = 0;
  while (p < end && *p != 0xff) {
    __u8 head = *p++;
    int delta = extend(head >> 4, &p, end);
    int len = extend(head & 15, &p, end);
    if (delta < 0 || len < 0 || len > end - p)
      return 1;
    number += delta;
    if (number == 11) {
      if (used + 1 + len > sizeof(path))
        return 2;
      path[used++] = '/';
      __builtin_memcpy(path + used, p, len);
      used += len;
    }
    p += len;
  }

  __u32 hash = number;
  for (__u32 i = 0; i < used; i++)
    hash = hash * 31 + path[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
