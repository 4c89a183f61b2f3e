// Estimates a percentile from the histogram buckets in a Prometheus scrape.
// packet: 0200000000010200000000020800450000ad1234400040063bdbc0000201c6336407a028238c102030400000004d501820000000000023205459504520727420686973746f6772616d0a72745f6275636b65747b6a6f623d2261222c6c653d223130227d2034300a72745f6275636b65747b6c653d223530227d2038300a72745f6275636b65747b6c653d22323530227d2039380a72745f6275636b65747b6c653d222b496e66227d203130300a72745f636f756e74203130300a
// returns: 161
// flags: -mllvm -bpf-runtime-checks
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_BUCKETS 12
#define PERCENT 90

struct bucket {
  __u32 bound, count;
};

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static const char *find(const char *p, const char *end, const char *text,
                        int len) {
  for (; end - p >= len; p++)
    if (!__builtin_memcmp(p, text, len))
      return p + len;
  return NULL;
}

static __u32 number(const char *p, const char *end) {
  __u32 n = 0;
  while (p < end && *p >= '0' && *p <= '9')
    n = n * 10 + (*p++ - '0');
  return n;
}

SEC("xdp")
int prometheus_buckets(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const char *line = tcp_data(data, data_end, 9100), *end = data_end, *next;
  if (!line)
    return 0;
  struct bucket buckets[MAX_BUCKETS];
  int n = 0;
  __u32 total = 0;
  for (; (next = find(line, end, "\n", 1)); line = next) {
    if (*line == '#')
      continue;
    const char *labels = find(line, next, "_bucket{", 8);
    if (!labels)
      continue;
    const char *bound = find(labels, next, "le=\"", 4),
               *value = find(labels, next, "} ", 2);
    if (!bound || !value)
      return 1;
    if (*bound == '+')
      total = number(value, next);
    else if (n < MAX_BUCKETS)
      buckets[n++] = (struct bucket){number(bound, next), number(value, next)};
  }

  __u32 rank = (__u64)total * PERCENT / 100;
  struct bucket below = {};
  for (int i = 0; i < n; below = buckets[i++])
    if (buckets[i].count > rank)
      return (below.bound + (__u64)(buckets[i].bound - below.bound) *
                                (rank - below.count) /
                                (buckets[i].count - below.count)) &
             0x7fffffff;
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
