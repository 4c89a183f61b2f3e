// Collects the trace that an X-Amzn-Trace-Id header names and overrides its sampling.
// packet: 02000000000102000000000208004500009c1234400040063becc0000201c6336407a028005010203040000000015018200000000000474554202f6361727420485454502f312e310d0a582d416d7a6e2d54726163652d49643a20526f6f743d312d35373539653938382d6264383632653366653162653436613939343237323739303b20506172656e743d353339393563336634326364386164383b53616d706c65643d3f0d0a0d0a
// returns: 1591214094

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct span {
  __u8 time[4], trace[12], parent[8];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} spans SEC(".maps");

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

static int unhex(__u8 *out, int size, const __u8 *p, const __u8 *end) {
  if (end - p < 2 * size)
    return 0;
  for (int i = 0; i < 2 * size; i++) {
    int c = p[i], digit;
    if (c >= '0' && c <= '9')
      digit = c - '0';
    else if (c >= 'a' && c <= 'f')
      digit = c - 'a' + 10;
    else
      return 0;
    out[i / 2] = out[i / 2] << 4 | digit;
  }
  return 1;
}

SEC("tc")
int xray_trace_header(struct __sk_buff *skb) {
  if (bpf_skb_pull_data(skb, skb->len))
    return 0;
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(80))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  while (p < end && !starts(p, end, "\nX-Amzn-Trace-Id:"))
    p++;
  if (p == end)
    return 0;
  p += 17;
  end = find(p, end, '\r');
  struct span span = {};
  __u8 *decision = NULL;
  int rooted = 0;
  while (p < end) {
    if (*p == ' ' || *p == ';') {
      p++;
      continue;
    }
    __u8 *stop = find(p, end, ';');
    if (starts(p, stop, "Root=1-"))
      rooted = stop - p == 40 && unhex(span.time, 4, p + 7, stop) &&
               p[15] == '-' && unhex(span.trace, 12, p + 16, stop);
    else if (starts(p, stop, "Parent=") && !unhex(span.parent, 8, p + 7, stop))
      return 1;
    else if (starts(p, stop, "Sampled=") && stop - p == 9)
      decision = p + 8;
    p = stop;
  }
  if (!rooted)
    return 1;
  if (decision && *decision == '?') {
    __u8 choice = span.trace[11] % 16 ? '0' : '1';
    int shift = (decision - (__u8 *)tcp) % 2 ? 0 : 8;
    __u32 sum = bpf_ntohs(tcp->check) + (('?' - choice) << shift);
    tcp->check = bpf_htons(sum + (sum >> 16));
    *decision = choice;
  }
  if (decision && *decision == '1')
    bpf_ringbuf_output(&spans, &span, sizeof(span), 0);
  return span.trace[0] << 23 | span.parent[7] << 16 | bpf_ntohs(tcp->check);
}

char LICENSE[] SEC("license") = "GPL";
