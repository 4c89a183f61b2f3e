// Keeps the last clock offsets of an NTP server and picks the least delayed.
// packet: 02000000000102000000000208004500004c1234400040113c31c0000201c63364079c40007b0038000024020600000000000000000000000000e875470028000000e875470000000000e875470009000000e87547000a000000
// returns: 2147290332

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SAMPLES 8

struct ntp {
  __u8 mode, stratum, poll, precision;
  __be32 root_delay, root_dispersion, reference_id;
  __be64 arrival, origin, receive, transmit;
};

struct peer {
  __u32 next, count;
  struct {
    __s64 offset, delay;
  } sample[SAMPLES];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct peer);
} peers SEC(".maps");

static __u8 *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return (__u8 *)(udp + 1);
}

static __s64 microseconds(__be64 later, __be64 earlier) {
  return (__s64)(bpf_be64_to_cpu(later) - bpf_be64_to_cpu(earlier)) / 4295;
}

SEC("xdp")
int ntp_filter(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ntp *m = (void *)udp_payload(data, end, 123);
  __u32 zero = 0;
  struct peer *p = bpf_map_lookup_elem(&peers, &zero);
  if (!m || !p || (void *)(m + 1) > end || (m->mode & 7) != 4)
    return 0;
  if (p->next >= SAMPLES || p->count > SAMPLES)
    p->next = p->count = 0;

  // A relay has put its own arrival time in the reference field.
  __s64 out = microseconds(m->receive, m->origin);
  __s64 back = microseconds(m->arrival, m->transmit);
  p->sample[p->next].offset = (out - back) / 2;
  p->sample[p->next].delay = out + back;
  p->next = (p->next + 1) % SAMPLES;
  if (p->count < SAMPLES)
    p->count++;

  __u32 best = 0;
  for (__u32 i = 1; i < p->count; i++)
    if (p->sample[i].delay < p->sample[best].delay)
      best = i;
  return (p->sample[best].offset ^ p->sample[best].delay) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
