// Keeps the latest counters that BGP Monitoring Protocol reports give for each peer.
// packet: 0200000000010200000000020800450000781234400040063c10c0000201c6336407a0282b0b000003e8000007d05018200000000000030000005001000000000000000000000000000000000000000000000a0000090000fbf40000000900000000000000000000000300000004000000110007000800000000000debd90004000400000003
// returns: 912365

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define KINDS 14

struct reader {
  const __u8 *at, *end;
  int failed;
};
struct peer {
  __u64 counter[KINDS];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, __u32);
  __type(value, struct peer);
} peers SEC(".maps");

static void *tcp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end || tcp->doff < 5 ||
      (tcp->dest != bpf_htons(port) && tcp->source != bpf_htons(port)))
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

static void skip(struct reader *r, __u32 n) {
  if (n > r->end - r->at)
    r->failed = 1;
  else
    r->at += n;
}

static __u64 take(struct reader *r, __u32 n) {
  __u64 value = 0;
  if (n > r->end - r->at) {
    r->failed = 1;
    return 0;
  }
  while (n--)
    value = value << 8 | *r->at++;
  return value;
}

SEC("xdp")
int bmp_statistics(struct xdp_md *ctx) {
  struct reader r = {.end = (void *)(long)ctx->data_end};
  r.at =
      tcp_payload((void *)(long)ctx->data, (void *)(long)ctx->data_end, 11019);
  if (!r.at || take(&r, 1) != 3)
    return 0;
  __u32 length = take(&r, 4);
  if (take(&r, 1) != 1 || length < 52 || length - 6 > r.end - r.at)
    return 0;
  r.end = r.at + (length - 6);
  skip(&r, 26);
  __u32 as = take(&r, 4);
  skip(&r, 12);
  struct peer fresh = {};
  bpf_map_update_elem(&peers, &as, &fresh, BPF_NOEXIST);
  struct peer *peer = bpf_map_lookup_elem(&peers, &as);
  if (!peer)
    return 1;
  __u64 growth = 0;
  for (__u32 count = take(&r, 4); count && !r.failed; count--) {
    __u32 kind = take(&r, 2), size = take(&r, 2);
    if (kind >= KINDS || size > 8) {
      skip(&r, size);
      continue;
    }
    __u64 value = take(&r, size);
    if (r.failed)
      break;
    if (value > peer->counter[kind])
      growth += value - peer->counter[kind];
    peer->counter[kind] = value;
  }
  return r.failed ? 1 : growth % 1000000007;
}

char LICENSE[] SEC("license") = "GPL";
