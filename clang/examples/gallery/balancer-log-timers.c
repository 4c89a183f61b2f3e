// Reads the five timers of a load balancer's log line into histograms per backend.
// packet: 0200000000010200000000020800450000ae1234400040113bcfc0000201c6336407a0280202009a00003c3133343e686170726f78795b3831325d3a203139322e302e322e393a3333333137205b30362f4665622f323032363a31323a31343a31342e3635355d20687474702d696e207374617469632f737276312031302f302f33302f2d312f2b313039203230302032373530202d202d202d2d2d2d20312f312f312f312f3020302f302022474554202f20485454502f312e3122
// returns: 83671

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TIMERS 5
#define BUCKETS 12

struct backend {
  char name[24];
};
struct timings {
  __u32 bucket[TIMERS][BUCKETS];
  __u32 aborted[TIMERS];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct backend);
  __type(value, struct timings);
} backends SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static const char *find(const char *p, const char *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

static const struct timings empty;

SEC("xdp")
int balancer_log_timers(struct xdp_md *ctx) {
  const char *end = (void *)(long)ctx->data_end,
             *p = udp_payload((void *)(long)ctx->data,
                              (void *)(long)ctx->data_end, 514);
  if (!p)
    return 0;
  for (int field = 0; field < 4; field++) {
    p = find(p, end, ' ');
    if (p == end)
      return 0;
    p++;
  }
  struct backend key = {};
  for (__u32 i = 0; p < end && *p != '/'; p++)
    if (i < sizeof(key.name) - 1)
      key.name[i++] = *p;
  p = find(p, end, ' ');
  int timer[TIMERS];
  for (int t = 0; t < TIMERS; t++) {
    if (p == end || *p++ != (t ? '/' : ' '))
      return 1;
    int sign = 1, value = 0, digits = 0;
    if (p < end && (*p == '-' || *p == '+'))
      sign = *p++ == '-' ? -1 : 1;
    for (; p < end && is_digit(*p); p++) {
      if (++digits > 8)
        return 1;
      value = value * 10 + *p - '0';
    }
    if (!digits)
      return 1;
    timer[t] = sign * value;
  }
  bpf_map_update_elem(&backends, &key, &empty, BPF_NOEXIST);
  struct timings *timings = bpf_map_lookup_elem(&backends, &key);
  if (!timings)
    return 2;
  int summary = 0;
  for (int t = 0; t < TIMERS; t++) {
    int slot = 0;
    if (timer[t] < 0) {
      __sync_fetch_and_add(&timings->aborted[t], 1);
    } else {
      for (int ms = timer[t]; ms && slot < BUCKETS - 1; ms /= 2)
        slot++;
      __sync_fetch_and_add(&timings->bucket[t][slot], 1);
    }
    summary = summary * BUCKETS + slot;
  }
  return summary;
}

char LICENSE[] SEC("license") = "GPL";
