// Counts the samples that each DDS writer has skipped, from RTPS submessages.
// packet: 0200000000010200000000020800450000901234400040113bedc0000201c6336407a0281cf3007c0000525450530203010f000102030405060708090a0b090108000000000000000000150518000000100000000000000001020000000007000000646174611505180000001000000000000000010200000000080000006461746115051800000010000000000000000102000000000c00000064617461
// returns: 12291

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct writer {
  __u8 prefix[12];
  __u32 entity;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, struct writer);
  __type(value, __u64);
} last_sample SEC(".maps");

static __u32 number(const __u8 *p, int size, int little) {
  __u32 value = 0;
  for (int i = 0; i < size; i++)
    value = value << 8 | p[little ? size - 1 - i : i];
  return value;
}

SEC("xdp")
int rtps_writers(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(udp + 1) > end || udp->dest != bpf_htons(7411))
    return 0;
  __u8 *p = (__u8 *)(udp + 1);

  if (end - p < 20 || __builtin_memcmp(p, "RTPS", 4))
    return 0;
  struct writer key;
  __builtin_memcpy(key.prefix, p + 8, 12);
  __u32 samples = 0, lost = 0;
  for (p += 20; end - p >= 4;) {
    int kind = p[0], little = p[1] & 1;
    long size = number(p + 2, 2, little);
    p += 4;
    if (!size && kind != 0x01 && kind != 0x09)
      size = end - p;
    if (size > end - p)
      return 1;
    if (kind == 0x15 && size >= 20) {
      key.entity = number(p + 8, 4, 0);
      __u64 sequence =
          (__u64)number(p + 12, 4, little) << 32 | number(p + 16, 4, little);
      __u64 *last = bpf_map_lookup_elem(&last_sample, &key);
      if (last && sequence > *last)
        lost += sequence - *last - 1;
      bpf_map_update_elem(&last_sample, &key, &sequence, BPF_ANY);
      samples++;
    }
    p += size;
  }
  return (lost & 0xffff) << 12 | samples;
}

char LICENSE[] SEC("license") = "GPL";
