// Computes the BLAKE2s digest of a short datagram.
// packet: 0200000000010200000000020800450000731234400040113c0ac0000201c63364079c402328005f000054686520646967657374206f662074686973206d65737361676520636f766572732074776f20626c6f636b732c2073696e6365206974206973206c6f6e676572207468616e2073697874792d666f75722062797465732e
// returns: 1825333549

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const __u32 iv[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                            0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

// The order of the message words in each round, one to a hex digit.
static const __u64 schedule[10] = {0x0123456789abcdef, 0xea489fd61c02b753,
                                   0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                   0x905724afe1bc683d, 0x2c6a0b834d75fe19,
                                   0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                   0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

static __u32 ror(__u32 x, int n) { return x >> n | x << (32 - n); }

static void compress(__u32 *h, const __u32 *m, __u32 counter, bool last) {
  __u32 v[16];
  for (int i = 0; i < 8; i++) {
    v[i] = h[i];
    v[i + 8] = iv[i];
  }
  v[12] ^= counter;
  if (last)
    v[14] = ~v[14];
  for (int round = 0; round < 10; round++)
    for (int g = 0; g < 8; g++) {
      int a = g % 4, slant = g / 4, b = 4 + (a + slant) % 4,
          c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
      __u8 pair = schedule[round] >> (56 - 8 * g);
      v[a] += v[b] + m[pair >> 4];
      v[d] = ror(v[d] ^ v[a], 16);
      v[c] += v[d];
      v[b] = ror(v[b] ^ v[c], 12);
      v[a] += v[b] + m[pair & 15];
      v[d] = ror(v[d] ^ v[a], 8);
      v[c] += v[d];
      v[b] = ror(v[b] ^ v[c], 7);
    }
  for (int i = 0; i < 8; i++)
    h[i] ^= v[i] ^ v[i + 8];
}

SEC("tc")
int blake2s_digest(struct __sk_buff *skb) {
  __u32 start = ETH_HLEN + sizeof(struct iphdr) + sizeof(struct udphdr), h[8];
  if (skb->protocol != bpf_htons(ETH_P_IP) || skb->len <= start ||
      skb->len > start + 512)
    return 0;
  __builtin_memcpy(h, iv, sizeof(h));
  h[0] ^= 0x01010020;
  for (__u32 done = 0, len = skb->len - start; done < len;) {
    __u32 block[16] = {}, n = len - done < 64 ? len - done : 64;
    if (bpf_skb_load_bytes(skb, start + done, block, n))
      return 1;
    done += n;
    compress(h, block, done, done == len);
  }
  return h[0] & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
