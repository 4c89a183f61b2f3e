// Reads the client address and the host name from a PROXY v2 header.
// packet: 02000000000102000000000208004500005c1234400040063c2cc0000201c63364079c4001bb000003e8000007d050181000000000000d0a0d0a000d0a515549540a21110024cb007105c6336407d43101bb010002683202001073686f702e6578616d706c652e636f6d
// returns: 634682559
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct proxy_header {
  char signature[12];
  __u8 command, family;
  __be16 length;
};

struct client {
  __u8 address[16];
  __be16 port;
  char authority[46];
};

static int payload_offset(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return -1;
  int off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)))
    return -1;
  return off + tcp.doff * 4;
}

SEC("tc")
int proxy_protocol(struct __sk_buff *skb) {
  struct proxy_header h;
  int off = payload_offset(skb);
  if (off < 0 || bpf_skb_load_bytes(skb, off, &h, sizeof(h)) ||
      __builtin_memcmp(h.signature, "\r\n\r\n\0\r\nQUIT\n", 12))
    return 0;
  off += sizeof(h);
  int stop = off + bpf_ntohs(h.length);

  struct client c = {};
  int size = h.family >> 4 == 1 ? 4 : 16;
  if (bpf_skb_load_bytes(skb, off, c.address, size) ||
      bpf_skb_load_bytes(skb, off + 2 * size, &c.port, 2))
    return 1;

  for (off += 2 * size + 4; off + 3 <= stop;) {
    __u8 tlv[3];
    if (bpf_skb_load_bytes(skb, off, tlv, 3))
      return 2;
    int len = tlv[1] << 8 | tlv[2];
    if (tlv[0] == 2 && len < sizeof(c.authority) &&
        bpf_skb_load_bytes(skb, off + 3, c.authority, len))
      return 2;
    off += 3 + len;
  }

  __u32 hash = bpf_ntohs(c.port);
  for (int i = 0; i < size; i++)
    hash = hash * 31 + c.address[i];
  for (int i = 0; c.authority[i]; i++)
    hash = hash * 31 + c.authority[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
