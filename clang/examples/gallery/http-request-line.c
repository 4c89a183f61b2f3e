// Splits an HTTP request line and counts requests by method and path.
// packet: 0200000000010200000000020800450000601234400040063c28c0000201c63364079c400050000003e8000007d05018100000000000504f5354202f6170692f76312f6f72646572733f69643d3720485454502f312e310d0a486f73743a206578616d706c652e636f6d0d0a0d0a
// returns: 874632562

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_helpers.h>

struct route {
  char method[8];
  char path[56];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct route);
  __type(value, __u64);
} hits SEC(".maps");

static void *tcp_payload(void *data, void *end) {
  struct iphdr *ip = data + ETH_HLEN;
  if ((void *)(ip + 1) > end || ip->version != 4 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end)
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

SEC("xdp")
int http_request_line(struct xdp_md *ctx) {
  char *end = (char *)(long)ctx->data_end;
  char *p = tcp_payload((void *)(long)ctx->data, end);
  if (!p)
    return 0;

  struct route route = {};
  int n = 0;
  while (p < end && *p != ' ' && n < sizeof(route.method) - 1)
    route.method[n++] = *p++;
  if (p == end || *p++ != ' ')
    return 1;
  int m = 0;
  while (p < end && *p != ' ' && *p != '?' && m < sizeof(route.path) - 1)
    route.path[m++] = *p++;
  while (p < end && *p != ' ')
    p++;
  if (end - p < 9 || __builtin_memcmp(p, " HTTP/1.", 8))
    return 2;

  __u64 one = 1, *count = bpf_map_lookup_elem(&hits, &route);
  if (count)
    __sync_fetch_and_add(count, 1);
  else
    bpf_map_update_elem(&hits, &route, &one, BPF_ANY);

  __u32 hash = p[8] + n;
  for (int i = 0; i < m; i++)
    hash = hash * 33 + route.path[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
