// Walks the transforms that an IKEv2 peer offers and counts the weak ones.
// packet: 0200000000010200000000020800450000801234400040113bfdc0000201c6336407a02801f4006c00000102030405060708000000000000000021202208000000000000006428000034000000300101000503000008010000030300000802000005030000080300000c0300000804000002000000080400001300000014000102030405060708090a0b0c0d0e0f
// returns: 132354

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define IKE_HEADER 28
#define PAYLOAD_SA 33

// One bit for each weak algorithm, by type of transform.
static const __u32 weak_ids[] = {
    [1] = 1 << 1 | 1 << 2 | 1 << 3,
    [2] = 1 << 1,
    [3] = 1 << 1,
    [4] = 1 << 1 | 1 << 2 | 1 << 5,
};

static unsigned be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static int count_weak(const __u8 *p, unsigned len, int *offered) {
  if (len < 8 || be16(p + 2) > len)
    return -1;
  len = be16(p + 2);
  int weak = 0;
  for (unsigned at = 8 + p[6]; at + 8 <= len;) {
    unsigned size = be16(p + at + 2), type = p[at + 4], id = be16(p + at + 6);
    if (size < 8)
      return -1;
    if (type <= 4 && id < 32 && weak_ids[type] >> id & 1)
      weak++;
    ++*offered;
    at += size;
  }
  return weak;
}

SEC("xdp")
int ike_proposals(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  const __u8 *ike = (void *)(udp + 1);
  if ((void *)ike + IKE_HEADER > data_end || udp->dest != bpf_htons(500))
    return 0;
  unsigned len = (__u8 *)data_end - ike, at = IKE_HEADER;

  int offered = 0, weak = 0, payloads = 0;
  for (__u8 type = ike[16]; type && at + 4 <= len; payloads++) {
    unsigned size = be16(ike + at + 2);
    if (size < 4 || size > len - at)
      return 1;
    if (type == PAYLOAD_SA) {
      weak = count_weak(ike + at + 4, size - 4, &offered);
      if (weak < 0)
        return 2;
    }
    type = ike[at];
    at += size;
  }
  return (payloads << 16 | offered << 8 | weak) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
