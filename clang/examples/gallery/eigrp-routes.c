// Records the best metric that EIGRP updates announce for each internal route.
// packet: 02000000000102000000000208004500007c1234400040583bbac0000201c633640702010000000000000000000700000000000000640102001c0000000000000a00000064000005dc01ff010000180a01020102001b0000000000001400000064000005dc01ff01000010ac100102001d0000000000000100000064000005dc01ff0100001ec0a80104
// returns: 401

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct prefix {
  __u8 address[4];
  __u32 bits;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, struct prefix);
  __type(value, __u64);
} metrics SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static int learn(const __u8 *value, __u32 size) {
  if (size < 21 || value[20] > 32)
    return -1;
  struct prefix key = {.bits = value[20]};
  __u32 bytes = (key.bits + 7) / 8;
  if (size < 21 + bytes)
    return -1;
  for (__u32 i = 0; i < bytes; i++)
    key.address[i] = value[21 + i];
  __u32 delay = be32(value + 4);
  if (delay == 0xffffffff) {
    bpf_map_delete_elem(&metrics, &key);
    return 0;
  }
  __u64 metric = (__u64)delay + be32(value + 8);
  __u64 *best = bpf_map_lookup_elem(&metrics, &key);
  if (best && *best <= metric)
    return 0;
  bpf_map_update_elem(&metrics, &key, &metric, BPF_ANY);
  return key.bits + metric / 256 % 10000;
}

SEC("xdp")
int eigrp_routes(struct xdp_md *ctx) {
  struct ethhdr *eth = (void *)(long)ctx->data;
  __u8 *end = (void *)(long)ctx->data_end;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != 88 || ip->ihl < 5)
    return 0;
  __u8 *p = (__u8 *)ip + ip->ihl * 4;
  if (p + 20 > end || p[0] != 2 || p[1] != 1)
    return 0;
  int total = 0;
  for (p += 20; p + 4 <= end;) {
    __u16 length = be16(p + 2);
    if (length < 4 || p + length > end)
      return 1;
    if (be16(p) == 0x102) {
      int gain = learn(p + 4, length - 4);
      if (gain < 0)
        return 1;
      total += gain;
    }
    p += length;
  }
  return total;
}

char LICENSE[] SEC("license") = "GPL";
