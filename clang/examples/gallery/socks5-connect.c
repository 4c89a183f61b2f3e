// Reports the destination of a SOCKS5 request as a variable-length event.
// packet: 0200000000010200000000020800450000401234400040063c48c0000201c63364079c400438000003e8000007d05018100000000000050100031166696c65732e6578616d706c652e6e657401bb
// returns: 1760469447

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_helpers.h>

enum { ADDRESS_IPV4 = 1, ADDRESS_NAME = 3, ADDRESS_IPV6 = 4 };

struct event {
  __u16 port;
  __u8 kind, len;
  __u8 address[255];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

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
int socks5_connect(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = tcp_payload(data, end);
  if (!p || p + 5 > end || p[0] != 5 || p[1] != 1)
    return 0;

  struct event e;
  e.kind = p[3];
  p += 4;
  switch (e.kind) {
  case ADDRESS_IPV4:
    e.len = 4;
    break;
  case ADDRESS_IPV6:
    e.len = 16;
    break;
  case ADDRESS_NAME:
    e.len = *p++;
    break;
  default:
    return 1;
  }
  if (p + e.len + 2 > end)
    return 2;
  __builtin_memcpy(e.address, p, e.len);
  e.port = p[e.len] << 8 | p[e.len + 1];
  if (bpf_ringbuf_output(&events, &e, offsetof(struct event, address) + e.len,
                         0))
    return 3;

  __u32 hash = e.port;
  for (int i = 0; i < e.len; i++)
    hash = hash * 31 + e.address[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
