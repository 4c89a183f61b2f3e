// Encrypts a packet sample with AES-128 to unmask the packet number in its header.
// packet: 0200000000010200000000020800450000311234400040113c4cc0000201c63364079c401151001d000041aabbccdd00112233445566778899aabbccddeeff
// returns: 28265

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u8 key[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
__u8 sbox[256];
bool sbox_ready;

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static __u8 twice(__u8 x) { return x << 1 ^ (x & 0x80 ? 0x1b : 0); }

static void build_sbox(void) {

  static __u8 powers[255];
  __u8 x = 1;
  for (int i = 0; i < 255; i++) {
    powers[i] = x;
    x ^= twice(x);
  }
  sbox[0] = 0x63;
  for (int i = 0; i < 255; i++) {
    __u32 v = powers[(255 - i) % 255];
    v ^= v << 1 ^ v << 2 ^ v << 3 ^ v << 4;
    sbox[powers[i]] = v ^ v >> 8 ^ 0x63;
  }
  sbox_ready = true;
}

static void encrypt(__u8 *s) {
  __u8 k[16], t[16], constant = 1;
  for (int i = 0; i < 16; i++)
    s[i] ^= k[i] = key[i];
  for (int round = 1; round <= 10; round++, constant = twice(constant)) {
    for (int i = 0; i < 16; i++)
      t[i] = sbox[s[(i + 4 * (i % 4)) % 16]];
    for (int i = 0; i < 4; i++)
      k[i] ^= sbox[k[12 + (i + 1) % 4]];
    k[0] ^= constant;
    for (int i = 4; i < 16; i++)
      k[i] ^= k[i - 4];
    for (int i = 0; i < 16; i++) {
      const __u8 *c = t + (i & 12);
      s[i] = t[i] ^ k[i];
      if (round < 10)
        s[i] ^= c[0] ^ c[1] ^ c[2] ^ c[3] ^ twice(t[i] ^ c[(i + 1) % 4]);
    }
  }
}

SEC("xdp")
int aes_header_mask(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = udp_data(data, data_end, 4433), mask[16];
  if (!p || (void *)(p + 21) > data_end || p[0] & 0x80)
    return 0;
  if (!sbox_ready)
    build_sbox();
  __builtin_memcpy(mask, p + 5, sizeof(mask));
  encrypt(mask);
  __u32 number = 0;
  int len = ((p[0] ^ mask[0]) & 3) + 1;
  for (int i = 1; i <= len; i++)
    number = number << 8 | (p[i] ^ mask[i]);
  return (number << 8 | mask[0]) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
