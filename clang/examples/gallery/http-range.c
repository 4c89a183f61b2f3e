// Refuses HTTP requests whose byte ranges are too many or overlap.
// packet: 02000000000102000000000208004500007f1234400040063c09c0000201c6336407a0280050102030400000004d5018200000000000474554202f6d6f7669652e6d703420485454502f312e310d0a486f73743a2063646e2e6578616d706c650d0a52616e67653a2062797465733d302d3439392c20313030302d313939392c353030302d353039390d0a0d0a
// returns: 25603

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_RANGES 6
#define MAX_HEAD 512

struct range {
  __u64 first, last;
};

static void *tcp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  if ((void *)(eth + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return NULL;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end || tcp->doff < 5 || tcp->dest != bpf_htons(port))
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload < end ? payload : NULL;
}

static const char *number(const char *p, const char *end, __u64 *out) {
  const char *start = p;
  *out = 0;
  while (p < end && p - start < 15 && *p >= '0' && *p <= '9')
    *out = *out * 10 + (*p++ - '0');
  return p == start ? NULL : p;
}

SEC("xdp")
int http_range(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  static const char header[] = "\nRange: bytes=";
  const int header_len = sizeof(header) - 1;
  const char *text = tcp_payload(data, data_end, 80), *end = data_end,
             *p = NULL;
  if (!text)
    return 0;
  for (int i = 0; i < MAX_HEAD && text + i + header_len <= end; i++)
    if (!__builtin_memcmp(text + i, header, header_len)) {
      p = text + i + header_len;
      break;
    }
  if (!p)
    return 0;

  struct range ranges[MAX_RANGES];
  int count = 0;
  __u64 total = 0;
  for (;;) {
    struct range r;
    p = number(p, end, &r.first);
    if (!p || p == end || *p != '-')
      return 1;
    p = number(p + 1, end, &r.last);
    if (!p || r.last < r.first)
      return 1;
    if (count == MAX_RANGES)
      return 2;
    for (int i = 0; i < count; i++)
      if (r.first <= ranges[i].last && ranges[i].first <= r.last)
        return 3;
    ranges[count++] = r;
    total += r.last - r.first + 1;
    if (p == end || *p != ',')
      break;
    do
      p++;
    while (p < end && *p == ' ');
  }
  return (total << 4 | count) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
