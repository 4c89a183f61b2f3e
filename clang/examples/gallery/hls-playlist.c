// Measures the live window of an HLS playlist and counts segments over its target.
// packet: 02000000000102000000000208004500009a1234400040063beec0000201c63364071f90a02810203040000000015018200000000000234558544d33550a234558542d582d5441524745544455524154494f4e3a360a234558542d582d4d454449412d53455155454e43453a323638300a23455854494e463a352e39362c0a612e74730a23455854494e463a372e3030372c0a622e74730a23455854494e463a342c0a632e74730a
// returns: 5030401

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 128);
  __type(key, __be32);
  __type(value, __u64);
} live_edge SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts(const __u8 *p, const __u8 *end, const char *word) {
  for (; *word; p++, word++)
    if (p >= end || *p != *word)
      return 0;
  return 1;
}

static __u8 *find(__u8 *p, __u8 *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static __u64 thousandths(const __u8 *p, const __u8 *end) {
  __u64 value = 0;
  while (p < end && is_digit(*p))
    value = value * 10 + *p++ - '0';
  value *= 1000;
  if (p < end && *p++ == '.')
    for (int scale = 100; scale && p < end && is_digit(*p); scale /= 10)
      value += (*p++ - '0') * scale;
  return value;
}

SEC("xdp")
int hls_playlist(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->source != bpf_htons(8080))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  if (!starts(p, end, "#EXTM3U"))
    return 0;
  __u64 target = 0, sequence = 0, window = 0, pending = 0;
  int overlong = 0;
  for (__u8 *stop; (stop = find(p, end, '\n')) < end; p = stop + 1) {
    if (starts(p, stop, "#EXTINF:")) {
      pending = thousandths(p + 8, stop);
    } else if (starts(p, stop, "#EXT-X-TARGETDURATION:")) {
      target = thousandths(p + 22, stop);
    } else if (starts(p, stop, "#EXT-X-MEDIA-SEQUENCE:")) {
      sequence = thousandths(p + 22, stop) / 1000;
    } else if (p < stop && *p != '#' && *p != '\r') {
      overlong += pending >= target + 500;
      window += pending;
      pending = 0;
      sequence++;
    }
  }
  __be32 origin = ip->saddr;
  bpf_map_update_elem(&live_edge, &origin, &sequence, BPF_ANY);
  return ((window + sequence) & 0x7fffff) << 8 | overlong;
}

char LICENSE[] SEC("license") = "GPL";
