// Validates the Bech32 checksum of an address and unpacks its data.
// packet: 0200000000010200000000020800450000491234400040113c34c0000201c63364079c40208c003500006162636465663171707a7279397838676632747664773073336a6e35346b686365366d7561376c6d7171717877
// returns: 5188

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const char alphabet[] = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";

static const __u32 generator[5] = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa,
                                   0x3d4233dd, 0x2a1462b3};

struct program {
  __u8 length, bytes[40];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct program);
  __type(value, __u8);
} seen SEC(".maps");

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

static __u32 feed(__u32 state, __u32 value) {
  __u32 top = state >> 25;
  state = (state & 0x1ffffff) << 5 ^ value;
  for (int i = 0; i < 5; i++)
    if (top >> i & 1)
      state ^= generator[i];
  return state;
}

SEC("tc")
int bech32_address(struct __sk_buff *skb) {
  char text[90];
  int len = read_datagram(skb, text, sizeof(text)), separator = len - 1;
  while (separator >= 0 && text[separator] != '1')
    separator--;
  if (separator < 1 || len - separator < 7)
    return 0;
  __u32 state = 1;
  for (int i = 0; i < separator; i++)
    state = feed(state, (__u8)text[i] >> 5);
  state = feed(state, 0);
  for (int i = 0; i < separator; i++)
    state = feed(state, text[i] & 31);

  struct program p = {};
  __u32 pool = 0, bits = 0;
  for (int i = separator + 1; i < len; i++) {
    const char *at = text[i] ? __builtin_strchr(alphabet, text[i]) : NULL;
    if (!at)
      return 1;
    state = feed(state, at - alphabet);
    if (i >= len - 6)
      continue;
    pool = pool << 5 | (at - alphabet);
    bits += 5;
    if (bits >= 8) {
      if (p.length == sizeof(p.bytes))
        return 1;
      bits -= 8;
      p.bytes[p.length++] = pool >> bits;
    }
  }
  if (state != 1)
    return 2;
  __u8 yes = 1;
  bpf_map_update_elem(&seen, &p, &yes, BPF_ANY);
  return p.length << 8 | p.bytes[1];
}

char LICENSE[] SEC("license") = "GPL";
