// Collects the user name and vendor attributes of a RADIUS request.
// packet: 0200000000010200000000020800450000571234400040113c26c0000201c63364079c400714004300000107003bf5b165224a58b791df6af1d8303e61cd0107616c6963650406c00002011a140000000901087368656c6c31020600000005050600000011
// returns: 92514944

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct attribute {
  __u8 type, length;
  __u8 value[];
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

static __u32 vendor_digest(const __u8 *p, int len) {
  __u32 digest = bpf_ntohl(*(const __be32 *)p);
  for (int off = 4; off + 2 <= len && p[off + 1] >= 2; off += p[off + 1])
    digest = digest * 17 + p[off];
  return digest;
}

SEC("xdp")
int radius_attributes(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *msg = udp_payload(data, end, 1812);
  if (!msg || msg + 20 > end)
    return 0;
  int total = msg[2] << 8 | msg[3];
  if (total < 20 || msg + total > end)
    return 1;

  __u32 user = 0, vendors = 0;
  for (int off = 20; off + 2 <= total;) {
    struct attribute *a = (void *)(msg + off);
    if (a->length < 2 || off + a->length > total)
      return 2;
    int len = a->length - 2;
    if (a->type == 1)
      for (int i = 0; i < len; i++)
        user = user * 31 + a->value[i];
    else if (a->type == 26 && len >= 4)
      vendors += vendor_digest(a->value, len);
    off += a->length;
  }
  return (user ^ vendors << 8) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
