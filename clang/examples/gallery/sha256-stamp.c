// Admits a request only if the SHA-256 of its stamp starts with enough zero bits.
// packet: 02000000000102000000000208004500002a1234400040113c53c0000201c63364079c401e6100160000313a636c69656e742d373a323635
// returns: 2704557

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const __u32 constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1,
    0x923f82a4, 0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3,
    0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
    0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147,
    0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
    0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
    0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
    0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208,
    0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static const __u32 initial[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372,
                                 0xa54ff53a, 0x510e527f, 0x9b05688c,
                                 0x1f83d9ab, 0x5be0cd19};
__u32 difficulty = 8;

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

static __u32 ror(__u32 x, int n) { return x >> n | x << (32 - n); }

static __u32 first_word(__u32 *w) {
  __u32 v[8];
  __builtin_memcpy(v, initial, sizeof(v));
  for (int i = 0; i < 64; i++) {
    if (i >= 16) {
      __u32 a = w[(i - 15) % 16], b = w[(i - 2) % 16];
      w[i % 16] += (ror(a, 7) ^ ror(a, 18) ^ a >> 3) + w[(i - 7) % 16] +
                   (ror(b, 17) ^ ror(b, 19) ^ b >> 10);
    }
    __u32 t = v[7] + (ror(v[4], 6) ^ ror(v[4], 11) ^ ror(v[4], 25)) +
              ((v[4] & v[5]) ^ (~v[4] & v[6])) + constants[i] + w[i % 16];
    __u32 u = (ror(v[0], 2) ^ ror(v[0], 13) ^ ror(v[0], 22)) +
              ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
    for (int j = 7; j > 0; j--)
      v[j] = v[j - 1];
    v[4] += t;
    v[0] = t + u;
  }
  return v[0] + initial[0];
}

SEC("tc")
int sha256_stamp(struct __sk_buff *skb) {
  __u32 block[16] = {}, len = read_datagram(skb, block, 56);
  if (!len || len > 55)
    return 0;
  ((__u8 *)block)[len] = 0x80;
  for (int i = 0; i < 14; i++)
    block[i] = bpf_ntohl(block[i]);
  block[15] = len * 8;
  __u32 word = first_word(block);
  if (word && __builtin_clz(word) < difficulty)
    return 1;
  return word & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
