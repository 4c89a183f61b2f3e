// Encrypts the payload of a frame in place with ChaCha20.
// packet: 02000000000102000000000288b5f5b165224a58b791df6af1d873a9bef499bbf4dc7bd2a4f2c8af5bd99f267a0ed3197217dd2bba1537436e5c2441e3d54410492b788768bcff2218cf8f7373abe8e394daf807e24e58c367402e281f9bddf85336d15b579b74e4250950c9c994752666ae81c78b283592edff935d406e
// returns: 66749227

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

__u32 key[8] = {1, 2, 3, 4, 5, 6, 7, 8};

static __u32 rotate(__u32 x, int n) { return x << n | x >> (32 - n); }

static void quarter(__u32 *x, int a, int b, int c, int d) {
  x[d] = rotate(x[d] ^ (x[a] += x[b]), 16);
  x[b] = rotate(x[b] ^ (x[c] += x[d]), 12);
  x[d] = rotate(x[d] ^ (x[a] += x[b]), 8);
  x[b] = rotate(x[b] ^ (x[c] += x[d]), 7);
}

static void keystream(const __u32 *state, __u32 *x) {
  __builtin_memcpy(x, state, 64);
  for (int round = 0; round < 10; round++) {
    for (int i = 0; i < 4; i++)
      quarter(x, i, 4 + i, 8 + i, 12 + i);
    for (int i = 0; i < 4; i++)
      quarter(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
  }
  for (int i = 0; i < 16; i++)
    x[i] += state[i];
}

SEC("xdp")
int chacha20(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *nonce = data + ETH_HLEN, *text = nonce + 12;
  if (text > end)
    return 0;

  __u32 state[16], block[16], hash = 0;
  __builtin_memcpy(state, "expand 32-byte k", 16);
  __builtin_memcpy(state + 4, key, sizeof(key));
  __builtin_memcpy(state + 13, nonce, 12);
  state[12] = 0;

  for (__u32 i = 0, len = end - text; i < len; i++) {
    if (i % 64 == 0) {
      state[12]++;
      keystream(state, block);
    }
    text[i] ^= ((__u8 *)block)[i % 64];
    hash = hash * 31 + text[i];
  }
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
