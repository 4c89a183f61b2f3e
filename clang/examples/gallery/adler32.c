// Computes the Adler-32 of a packet, reading it a block at a time.
// packet: 02000000000102000000000288b5f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf358c2e0718822ce47ca8c74107e66cb0e4b2b3f4d58d82ca6386d2c96e760e819b85c924c3597164c4a6058a00581a22b22de50472433d2e44fed8b6b8357e44cd3129903ac1d45597a242fdf11f8f2b1a39f3c3e693114351dcbed407e3e6b605b99e8306dda748a61e029a8a3f415b024a146cf0d98a98e1cf999661f967bdafdf0e7337420c13f8f5d40f6ce079d1b987376f07bcb81287fdc8c0388fe881c3a0661970ef3f6df0148ded7e8a34888d396cab3b80d27f58df111a3b3df245ada90802389a78cdc29492a875f74ac6f3aa202f4ad9892fed75598005bac48a6a9e826bd6f0a890ea47ca738e
// returns: 589011432

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#define MODULUS 65521

struct adler {
  __u32 a, b;
};

static void adler_update(struct adler *s, const __u8 *p, __u32 len) {
  while (len >= 4) {
    s->b += s->a += p[0];
    s->b += s->a += p[1];
    s->b += s->a += p[2];
    s->b += s->a += p[3];
    p += 4;
    len -= 4;
  }
  while (len--)
    s->b += s->a += *p++;
  s->a %= MODULUS;
  s->b %= MODULUS;
}

SEC("tc")
int adler32(struct __sk_buff *skb) {
  struct adler sum = {1, 0};
  __u8 block[128];
  for (__u32 off = 0; off < skb->len;) {
    __u32 n = skb->len - off;
    if (n > sizeof(block))
      n = sizeof(block);
    if (bpf_skb_load_bytes(skb, off, block, n))
      return 0;
    adler_update(&sum, block, n);
    off += n;
  }
  return (sum.b << 16 | sum.a) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
