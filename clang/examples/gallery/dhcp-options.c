// Reads the message type, requested address and host name of a DHCP request.
// packet: 0200000000010200000000020800450001281234400040113b55c0000201c63364079c40004301140000010106000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000063825363350103003204c00002320c097072696e7465722d3237040103060fff
// returns: 421222876

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define OPTIONS_OFFSET 240

struct request {
  __u8 type;
  __u32 address;
  char host[32];
};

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

SEC("xdp")
int dhcp_options(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = udp_payload(data, end, 67);
  if (!p || end - p < OPTIONS_OFFSET)
    return 0;

  struct request req = {};
  p += OPTIONS_OFFSET;
  while (p < end && *p != 255) {
    __u8 code = *p++;
    if (code == 0)
      continue;
    if (p == end)
      return 1;
    __u8 len = *p++;
    if (len > end - p)
      return 1;
    if (code == 53 && len == 1)
      req.type = *p;
    else if (code == 50 && len == 4)
      __builtin_memcpy(&req.address, p, 4);
    else if (code == 12 && len < sizeof(req.host))
      __builtin_memcpy(req.host, p, len);
    p += len;
  }

  __u32 hash = req.address + req.type;
  for (const char *c = req.host; *c; c++)
    hash = hash * 31 + *c;
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
