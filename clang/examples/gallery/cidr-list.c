// Parses a list of CIDR blocks from a control message and merges the neighbours.
// packet: 0200000000010200000000020800450000501234400040113c2dc0000201c63364079c401b9e003c000031302e302e302e302f32352c2031302e302e302e3132382f32352c3139322e302e322e302f32342c2031302e302e312e302f3234
// returns: 12034

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_BLOCKS 16

struct block {
  __u32 base, bits;
};
struct block blocks[MAX_BLOCKS];
__u32 block_count;

// Returns the number of payload bytes copied, or 0.
static __u32 read_datagram(struct __sk_buff *skb, void *to, __u32 room) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) < 0 ||
      ip.protocol != IPPROTO_UDP)
    return 0;
  __u32 at = ETH_HLEN + 4 * ip.ihl + sizeof(struct udphdr);
  if (skb->len <= at)
    return 0;
  __u32 n = skb->len - at;
  if (n > room)
    n = room;
  return bpf_skb_load_bytes(skb, at, to, n) < 0 ? 0 : n;
}

static int number(const char **s, int max) {
  int value = -1;
  while (**s >= '0' && **s <= '9') {
    value = (value < 0 ? 0 : value * 10) + *(*s)++ - '0';
    if (value > max)
      return -1;
  }
  return value;
}

static int parse_block(const char **s, struct block *b) {
  b->base = 0;
  for (int i = 0; i < 4; i++) {
    int octet = number(s, 255);
    if (octet < 0 || **s != ".../"[i])
      return -1;
    ++*s;
    b->base = b->base << 8 | octet;
  }
  int bits = number(s, 32);
  if (bits < 1)
    return -1;
  b->bits = bits;
  b->base &= ~0u << (32 - bits);
  return 0;
}

SEC("tc")
int cidr_list(struct __sk_buff *skb) {
  char text[96] = {};
  struct block list[MAX_BLOCKS];
  int n = 0;
  if (!read_datagram(skb, text, sizeof(text) - 1))
    return 0;
  for (const char *s = text; *s;) {
    struct block b;
    if (n == MAX_BLOCKS || parse_block(&s, &b))
      return 1;
    for (int i = 0; i < n && b.bits > 1; i++)
      if (list[i].bits == b.bits &&
          (list[i].base ^ b.base) == 1u << (32 - b.bits)) {
        b.base &= list[i].base;
        b.bits--;
        list[i] = list[--n];
        i = -1;
      }
    list[n++] = b;
    while (*s == ',' || *s == ' ')
      s++;
  }
  __u32 bits = 0;
  for (int i = 0; i < n; i++) {
    blocks[i] = list[i];
    bits += list[i].bits;
  }
  block_count = n;
  return bits << 8 | n;
}

char LICENSE[] SEC("license") = "GPL";
