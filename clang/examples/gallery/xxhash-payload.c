// Hashes a UDP payload with xxHash32 to count how often the same one comes.
// packet: 02000000000102000000000208004500005f1234400040113c1ec0000201c6336407a0281b58004b00005468652073616d6520646174616772616d2c2073656e74206279206120636c69656e742074686174207265747269657320746f6f2065616765726c793a203132333435
// returns: 1617113373

#include <stddef.h>

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define P1 2654435761u
#define P2 2246822519u
#define P3 3266489917u
#define P4 668265263u
#define P5 374761393u

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, __u32);
} repeats SEC(".maps");

static __u32 rotl(__u32 x, int n) { return x << n | x >> (32 - n); }

static __u32 read32(const __u8 *p) {
  __u32 value;
  __builtin_memcpy(&value, p, sizeof(value));
  return value;
}

static __u32 xxh32(const __u8 *p, size_t len) {
  size_t left = len;
  __u32 h = P5;
  if (left >= 16) {
    __u32 lane[4] = {P1 + P2, P2, 0, -P1};
    for (; left >= 16; left -= 16)
      for (int i = 0; i < 4; i++, p += 4)
        lane[i] = rotl(lane[i] + read32(p) * P2, 13) * P1;
    h = rotl(lane[0], 1) + rotl(lane[1], 7) + rotl(lane[2], 12) +
        rotl(lane[3], 18);
  }
  h += len;
  for (; left >= 4; left -= 4, p += 4)
    h = rotl(h + read32(p) * P3, 17) * P4;
  while (left--)
    h = rotl(h + *p++ * P5, 11) * P1;
  h = (h ^ h >> 15) * P2;
  h = (h ^ h >> 13) * P3;
  return h ^ h >> 16;
}

SEC("xdp")
int xxhash_payload(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return 0;
  void *payload = (void *)ip + ip->ihl * 4 + sizeof(struct udphdr);
  if (payload > data_end)
    return 0;
  __u32 hash = xxh32(payload, data_end - payload), count = 1;
  __u32 *known = bpf_map_lookup_elem(&repeats, &hash);
  if (known)
    count = ++*known;
  else
    bpf_map_update_elem(&repeats, &hash, &count, BPF_ANY);
  return (hash + count) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
