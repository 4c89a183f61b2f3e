// Sets the weight of a backend from the load report in its response headers.
// packet: 0200000000010200000000020800450000971234400040063bf1c0000201c63364071f90a02800001000000020005018200000000000485454502f312e3120323030204f4b0d0a7365727665723a206170700d0a656e64706f696e742d6c6f61642d6d6574726963733a2054455854206370755f7574696c697a6174696f6e3d302e33352c207270735f6672616374696f6e616c3d3132302e352c206570733d320d0a0d0a
// returns: 329

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __be32);
  __type(value, __u32);
} weights SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

// Returns what follows the word, if the text starts with it.
static __u8 *after(__u8 *p, __u8 *end, const char *word) {
  for (; *word; word++, p++)
    if (p >= end || *p != *word)
      return NULL;
  return p;
}

static __u8 *find(__u8 *p, __u8 *end, __u8 c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static __u64 thousandths(const __u8 *p, const __u8 *end) {
  __u64 value = 0;
  for (; p < end && is_digit(*p); p++)
    value = value * 10 + *p - '0';
  value *= 1000;
  if (p < end && *p++ == '.')
    for (int scale = 100; scale && p < end && is_digit(*p); scale /= 10)
      value += (*p++ - '0') * scale;
  return value;
}

SEC("xdp")
int orca_load_weights(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->doff < 5 ||
      tcp->source != bpf_htons(8080))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (p >= end)
    return 0;
  __u8 *list = NULL, *stop = p;
  while (p < end && *p != '\r' && !list) {
    stop = find(p, end, '\n');
    list = after(p, stop, "endpoint-load-metrics: TEXT");
    p = stop + 1;
  }
  if (!list)
    return 0;
  __u64 cpu = 0, rate = 0, errors = 0;
  while (list < stop) {
    __u8 *comma = find(list, stop, ','), *v;
    while (list < comma && *list == ' ')
      list++;
    if ((v = after(list, comma, "cpu_utilization=")))
      cpu = thousandths(v, comma);
    else if ((v = after(list, comma, "rps_fractional=")))
      rate = thousandths(v, comma);
    else if ((v = after(list, comma, "eps=")))
      errors = thousandths(v, comma);
    list = comma + 1;
  }
  if (!rate)
    return 1;
  __u64 cost = cpu + errors * 1000 / rate;
  if (!cost)
    return 1;
  __be32 backend = ip->saddr;
  __u32 weight = rate / cost > 65535 ? 65535 : rate / cost;
  bpf_map_update_elem(&weights, &backend, &weight, BPF_ANY);
  return weight;
}

char LICENSE[] SEC("license") = "GPL";
