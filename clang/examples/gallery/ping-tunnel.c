// Scores echo requests whose payload is neither a counting nor a repeating pattern.
// packet: 0200000000010200000000020800450000581234400040013c35c0000201c63364070800000000010001000000000000000000000000000000005353482d322e302d74756e6e656c206361727279696e6720736f6d65206f7468657220747261666669630d0a
// returns: 44025

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TIMESTAMP 16
#define BUDGET 4096

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __be32);
  __type(value, __u32);
} odd_bytes SEC(".maps");

static int counts_up(const __u8 *s, int n) {
  for (int i = 1; i < n; i++)
    if (s[i] != (__u8)(s[i - 1] + 1))
      return 0;
  return 1;
}

static int period(const __u8 *s, int n) {
  for (int step = 1; step <= 23 && step < n; step++) {
    int i = step;
    while (i < n && s[i] == s[i - step])
      i++;
    if (i == n)
      return step;
  }
  return 0;
}

SEC("xdp")
int ping_tunnel(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_ICMP || ip->ihl < 5)
    return 0;
  __u8 *icmp = (__u8 *)ip + ip->ihl * 4,
       *stop = (__u8 *)ip + bpf_ntohs(ip->tot_len);
  if (stop > end || icmp + 8 + TIMESTAMP >= stop || icmp[0] != 8)
    return 0;
  __u8 *payload = icmp + 8 + TIMESTAMP;
  int n = stop - payload;
  if (counts_up(payload, n) || period(payload, n))
    return 2;
  __u64 seen[4] = {};
  int distinct = 0;
  for (int i = 0; i < n; i++) {
    __u64 bit = 1ULL << payload[i] % 64;
    if (!(seen[payload[i] / 64] & bit))
      distinct++;
    seen[payload[i] / 64] |= bit;
  }
  __be32 source = ip->saddr;
  __u32 *before = bpf_map_lookup_elem(&odd_bytes, &source);
  __u32 total = n + (before ? *before : 0);
  bpf_map_update_elem(&odd_bytes, &source, &total, BPF_ANY);
  return total > BUDGET ? 1 : total * 1000 + distinct;
}

char LICENSE[] SEC("license") = "GPL";
