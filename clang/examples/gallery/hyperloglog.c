// Adds a list of client IDs to a HyperLogLog and estimates how many differ.
// packet: 02000000000102000000000288b5f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf358c2e0718822ce47ca8c74107e66cb0e4b2b3f4d58d82ca6386d2c96e760e819b85c924c3597164c4a6058a00581a22b22de50472433d2e44fed8b6b8357e44cd3129903ac1d45597a242fdf11f8f2b1a39f3c3e693114351dcbed407e3e6b605b99e8306dda748a61e029a8a3f415b024a146cf0d98a98e1cf999661f967bdafdf0e7337420c13f8f5d40f6ce079d1b987376f07bcb81287fdc8c0388fe881c3a0661970ef3f6df0148ded7e8a34888d396cab3b80d27f58df111a3b3df245ada90802389a78cdc29492a875f74ac6f3aa202f4ad9892fed75598005bac48a6a9e826bd6f0a890ea47ca738eb48c14ec53676da43f9e9919878d972f9a451da1305317feed6740b9bd7425dcb03de04bf0a4f21e0adc3ebef6822b55d46d44e5a833b3b84e0f27f9f7a910b6b6683480fc91baefae179bf759340f6cf6c1f9810d387dd45ce301e94a2599abf5fd9930
// returns: 10814

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define REGISTERS 64

struct counter {
  __u8 rank[REGISTERS];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct counter);
} counters SEC(".maps");

static void observe(struct counter *c, __u32 id) {
  __u64 hash = (id + 1ULL) * 0x9e3779b97f4a7c15;
  hash ^= hash >> 32;
  __u32 index = hash % REGISTERS;
  __u64 rest = hash / REGISTERS;
  __u8 rank = rest ? __builtin_ctzll(rest) + 1 : 59;
  if (rank > c->rank[index])
    c->rank[index] = rank;
}

SEC("tc")
int hyperloglog(struct __sk_buff *skb) {
  __u32 zero = 0, id;
  struct counter *c = bpf_map_lookup_elem(&counters, &zero);
  if (!c)
    return 0;
  for (__u32 off = ETH_HLEN; off + sizeof(id) <= skb->len; off += sizeof(id)) {
    if (bpf_skb_load_bytes(skb, off, &id, sizeof(id)))
      return 1;
    observe(c, id);
  }

  __u64 sum = 0;
  __u32 empty = 0;
  for (int i = 0; i < REGISTERS; i++) {
    if (c->rank[i] < 32)
      sum += 1ULL << (32 - c->rank[i]);
    empty += !c->rank[i];
  }
  if (!sum)
    return 2;
  __u64 estimate = (709ULL * REGISTERS * REGISTERS << 32) / 1000 / sum;
  return (estimate * 100 + empty) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
