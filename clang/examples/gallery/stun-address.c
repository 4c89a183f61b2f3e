// Recovers the mapped IPv4 or IPv6 address from a STUN response.
// packet: 0200000000010200000000020800450000541234400040113c29c0000201c63364079c400d9600400000010100242112a442f5b165224a58b791df6af1d88022000572656c6179000000002000140002a14773a9bef499bbf4dc7bd2a4f2c8af5bd9
// returns: 848696147

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define STUN_HEADER 20
#define XOR_MAPPED_ADDRESS 0x20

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

SEC("tc")
int stun_address(struct __sk_buff *skb) {
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  __u8 *msg = udp_payload(data, end, 3478);
  if (!msg || msg + STUN_HEADER > end ||
      *(__be32 *)(msg + 4) != bpf_htonl(0x2112a442))
    return 0;

  __u8 *attr = msg + STUN_HEADER;
  int left = msg[2] << 8 | msg[3];
  if (left > end - attr)
    return 1;
  while (left >= 4) {
    int type = attr[0] << 8 | attr[1], len = attr[2] << 8 | attr[3];
    int padded = 4 + ((len + 3) & ~3);
    if (padded > left)
      return 1;
    if (type == XOR_MAPPED_ADDRESS && (len == 8 || len == 20)) {
      // The key is the cookie followed by the transaction ID.
      __u8 address[16] = {};
      for (int i = 0; i < len - 4; i++)
        address[i] = attr[8 + i] ^ msg[4 + i];
      __u32 hash = (attr[6] << 8 | attr[7]) ^ 0x2112;
      for (int i = 0; i < 16; i++)
        hash = hash * 31 + address[i];
      return hash & 0x7fffffff;
    }
    attr += padded;
    left -= padded;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
