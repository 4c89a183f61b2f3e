// Strips the timestamp trailers that a chain of taps appended and records the delay of each hop.
// packet: 02000000000102000000000208004500002c1234400040113c51c0000201c6336407a0282328001800006d6972726f726564207061796c6f616400000064000003e800017a9e000000640000073a00027a9e000000640000100400057a9e
// returns: 31003

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TRAILER_MAGIC 0x7a9e

struct trailer {
  __be32 seconds, nanoseconds;
  __be16 device, magic;
} __attribute__((packed));

struct delay {
  __u64 total, worst, samples;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, struct delay);
} delays SEC(".maps");

SEC("xdp")
int tap_trailers(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  __u8 *frame_end = (__u8 *)ip + bpf_ntohs(ip->tot_len), *tail = end;
  __u64 later = 0, path = 0;
  int hops = 0;
  while (tail - frame_end >= (long)sizeof(struct trailer)) {
    struct trailer *t = (struct trailer *)tail - 1;
    if (t->magic != bpf_htons(TRAILER_MAGIC))
      break;
    __u64 stamp =
        bpf_ntohl(t->seconds) * 1000000000ULL + bpf_ntohl(t->nanoseconds);
    __u32 device = bpf_ntohs(t->device);
    struct delay *d = bpf_map_lookup_elem(&delays, &device);
    if (d && later > stamp) {
      __u64 took = later - stamp;
      d->total += took;
      d->samples++;
      if (took > d->worst)
        d->worst = took;
      path += took;
    }
    later = stamp;
    tail = (__u8 *)t;
    hops++;
  }
  if (hops && bpf_xdp_adjust_tail(ctx, tail - end))
    return 1;
  return path % 1000000 * 10 + hops;
}

char LICENSE[] SEC("license") = "GPL";
