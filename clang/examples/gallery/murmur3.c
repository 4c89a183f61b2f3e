// Hashes the payload of a frame with 32-bit MurmurHash3.
// packet: 02000000000102000000000288b5f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d8117310e578
// returns: 1122277070

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

__u32 seed = 0x5eed;

static __u32 rotl(__u32 x, int r) { return x << r | x >> (32 - r); }

static __u32 scramble(__u32 k) { return rotl(k * 0xcc9e2d51, 15) * 0x1b873593; }

static __u32 murmur3(const __u8 *key, __u32 len, __u32 h) {
  __u32 blocks = len / 4;
  for (__u32 i = 0; i < blocks; i++) {
    __u32 k;
    __builtin_memcpy(&k, key + i * 4, 4);
    h = rotl(h ^ scramble(k), 13) * 5 + 0xe6546b64;
  }

  const __u8 *tail = key + blocks * 4;
  __u32 k = 0;
  for (int i = len % 4; i > 0; i--)
    k = k << 8 | tail[i - 1];
  h ^= scramble(k) ^ len;
  h = (h ^ h >> 16) * 0x85ebca6b;
  h = (h ^ h >> 13) * 0xc2b2ae35;
  return h ^ h >> 16;
}

SEC("xdp")
int hash_payload(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  if (data + ETH_HLEN > end)
    return 0;
  return murmur3(data + ETH_HLEN, end - data - ETH_HLEN, seed) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
