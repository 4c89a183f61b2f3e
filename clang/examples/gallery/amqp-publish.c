// Counts AMQP basic.publish frames by exchange and routing key.
// packet: 0200000000010200000000020800450000601234400040063c28c0000201c6336407a0281628102030400000004d501820000000000008000100000000ce0100010000001e003c00280000066f72646572730f65752e776573742e6372656174656400ce030001000000027b7dce
// returns: 631110

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct route {
  char exchange[32], key[64];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct route);
  __type(value, __u32);
} routes SEC(".maps");

struct reader {
  const __u8 *at, *end;
};

static int read_short_string(struct reader *r, char *out, __u32 room) {
  if (r->at >= r->end)
    return -1;
  __u32 len = *r->at++;
  if (len > r->end - r->at)
    return -1;
  for (__u32 i = 0; i < len && i < room - 1; i++)
    out[i] = r->at[i];
  r->at += len;
  return len;
}

SEC("xdp")
int amqp_publish(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end)
    return 0;
  const __u8 *p = (__u8 *)tcp + tcp->doff * 4, *end = data_end;
  __u32 result = 0;
  while (end - p >= 8) {
    __u32 size = (__u32)p[3] << 24 | p[4] << 16 | p[5] << 8 | p[6];
    const __u8 *body = p + 7;
    if (size > end - p - 8 || body[size] != 0xce)
      break;
    if (p[0] == 1 && size >= 6 && body[1] == 60 && body[3] == 40) {
      struct reader r = {body + 6, body + size};
      struct route route = {};
      int a = read_short_string(&r, route.exchange, sizeof(route.exchange));
      int b = read_short_string(&r, route.key, sizeof(route.key));
      if (a < 0 || b < 0)
        return 1;
      __u32 *known = bpf_map_lookup_elem(&routes, &route);
      __u32 count = known ? *known + 1 : 1;
      bpf_map_update_elem(&routes, &route, &count, BPF_ANY);
      result += count + a * route.exchange[0] + b * route.key[0];
    }
    result = result * 17 + size;
    p = body + size + 1;
  }
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
