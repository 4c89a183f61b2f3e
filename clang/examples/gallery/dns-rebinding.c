// Replaces private addresses in answers from outside DNS servers.
// packet: 02000000000102000000000208004500006f1234400040113c0ec0000201c633640700359c40005b000012348180000100030000000003617070076578616d706c65036e65740000010001c00c000500010000003c00060363646ec010c02d000100010000003c0004c0a80101c02d000100010000003c0004cb007105
// returns: 257

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct block {
  __u32 base, mask;
};

static const struct block private_blocks[] = {{0x0a000000, 0xff000000},
                                              {0x7f000000, 0xff000000},
                                              {0xac100000, 0xfff00000},
                                              {0xc0a80000, 0xffff0000}};

struct answer {
  __be16 type, class;
  __be32 ttl;
  __be16 length;
} __attribute__((packed));

static int skip_name(struct __sk_buff *skb, int at) {
  __u8 len;
  while (!bpf_skb_load_bytes(skb, at, &len, 1)) {
    if (!len)
      return at + 1;
    if (len >= 0xc0)
      return at + 2;
    at += 1 + len;
  }
  return -1;
}

static bool is_private(__u32 address) {
  for (int i = 0; i < 4; i++)
    if ((address & private_blocks[i].mask) == private_blocks[i].base)
      return true;
  return false;
}

SEC("tc")
int dns_rebinding(struct __sk_buff *skb) {
  struct {
    struct iphdr ip;
    struct udphdr udp;
    __be16 id, flags, questions, answers, rest[2];
  } h;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &h, sizeof(h)) || h.ip.version != 4 ||
      h.ip.ihl != 5 || h.ip.protocol != IPPROTO_UDP ||
      h.udp.source != bpf_htons(53) || h.questions != bpf_htons(1))
    return 0;
  int at = skip_name(skb, ETH_HLEN + sizeof(h)), replaced = 0, kept = 0;
  if (at < 0)
    return 1;
  at += 4;
  for (int n = bpf_ntohs(h.answers); n > 0; n--) {
    struct answer a;
    __be32 address, zero = 0;
    if ((at = skip_name(skb, at)) < 0 ||
        bpf_skb_load_bytes(skb, at, &a, sizeof(a)))
      return 1;
    at += sizeof(a);
    if (a.type == bpf_htons(1) && a.length == bpf_htons(4) &&
        !bpf_skb_load_bytes(skb, at, &address, 4)) {
      if (is_private(bpf_ntohl(address))) {
        bpf_skb_store_bytes(skb, at, &zero, 4, 0);
        replaced++;
      } else
        kept++;
    }
    at += bpf_ntohs(a.length);
  }
  if (replaced) {
    h.udp.check = 0;
    bpf_skb_store_bytes(skb, ETH_HLEN + sizeof(h.ip), &h.udp, sizeof(h.udp), 0);
  }
  return replaced << 8 | kept;
}

char LICENSE[] SEC("license") = "GPL";
