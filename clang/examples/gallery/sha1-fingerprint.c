// Fingerprints a short payload with one block of SHA-1.
// packet: 02000000000102000000000288b55468652066696e6765727072696e74206f6620612073686f7274206d657373616765
// returns: 1122192370

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

static __u32 rol(__u32 x, int n) { return x << n | x >> (32 - n); }

static void compress(__u32 h[5], const __u8 *block) {
  __u32 w[16], a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
  for (int t = 0; t < 80; t++) {
    if (t < 16)
      w[t] = (__u32)block[4 * t] << 24 | block[4 * t + 1] << 16 |
             block[4 * t + 2] << 8 | block[4 * t + 3];
    else
      w[t % 16] = rol(
          w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1);
    __u32 f;
    if (t < 20)
      f = (b & c) + (~b & d) + 0x5a827999;
    else if (t < 40)
      f = (b ^ c ^ d) + 0x6ed9eba1;
    else if (t < 60)
      f = ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
    else
      f = (b ^ c ^ d) + 0xca62c1d6;
    __u32 next = rol(a, 5) + f + e + w[t % 16];
    e = d;
    d = c;
    c = rol(b, 30);
    b = a;
    a = next;
  }
  h[0] += a;
  h[1] += b;
  h[2] += c;
  h[3] += d;
  h[4] += e;
}

SEC("xdp")
int sha1_fingerprint(struct xdp_md *ctx) {
  __u8 block[64] = {};
  int len = bpf_xdp_get_buff_len(ctx) - ETH_HLEN;
  if (len < 1 || len > 55 || bpf_xdp_load_bytes(ctx, ETH_HLEN, block, len))
    return 0;
  block[len] = 0x80;
  block[62] = len * 8 >> 8;
  block[63] = len * 8;

  __u32 h[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  compress(h, block);
  return (h[0] ^ h[1] ^ h[2] ^ h[3] ^ h[4]) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
