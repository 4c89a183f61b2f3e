// Scores how machine-made the longest label of a DNS question looks.
// packet: 0200000000010200000000020800450000471234400040113c36c0000201c63364079c40003500330000123401000001000000000000037777770d786b37717a7439766272773265076578616d706c650000010001
// returns: 23309

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const char common[] =
    "thheinerannoreonatenndtiesorteofedisitalarstntngse";
__u32 threshold = 40;
__u64 suspicious;

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static bool is_vowel(char c) { return c && __builtin_strchr("aeiouy", c); }

static bool common_pair(char a, char b) {
  for (const char *p = common; *p; p += 2)
    if (p[0] == a && p[1] == b)
      return true;
  return false;
}

static int score(const __u8 *label, int len) {
  int run = 0, longest = 0, switches = 0, familiar = 0;
  char last = 0;
  for (int i = 0; i < len; i++) {
    char c = label[i] | 32;
    run = is_vowel(c) ? 0 : run + 1;
    if (run > longest)
      longest = run;
    if (i) {
      switches += (c <= '9') != (last <= '9');
      familiar += common_pair(last, c);
    }
    last = c;
  }
  int total = 4 * longest + 5 * switches + len - 6 * familiar;
  return total < 0 ? 0 : total;
}

SEC("xdp")
int generated_domains(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = udp_data(data, data_end, 53), *end = data_end, *best = NULL;
  if (!p || p + 13 > end || p[2] & 0x80)
    return 0;
  for (p += 12; *p; p += *p + 1) {
    if (*p > 63 || p + *p + 1 >= end)
      return 1;
    if (!best || *p > *best)
      best = p;
  }
  if (!best)
    return 0;
  __u32 points = score(best + 1, *best);
  if (points > threshold)
    __sync_fetch_and_add(&suspicious, 1);
  return points << 8 | *best;
}

char LICENSE[] SEC("license") = "GPL";
