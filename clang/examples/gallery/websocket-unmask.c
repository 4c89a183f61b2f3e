// Unmasks the payload of a WebSocket frame in place.
// packet: 0200000000010200000000020800450000481234400040063c40c0000201c63364079c400050000003e8000007d05018100000000000819a37fa213df5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427104c41
// returns: 554225550

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_helpers.h>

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
int websocket_unmask(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = tcp_payload(data, end);
  if (!p || end - p < 2 || !(p[1] & 0x80))
    return 0;

  __u8 opcode = p[0] & 0x0f;
  __u64 len = p[1] & 0x7f;
  int extra = len == 126 ? 2 : len == 127 ? 8 : 0;
  p += 2;
  if (end - p < extra + 4)
    return 1;
  if (extra) {
    len = 0;
    for (int i = 0; i < extra; i++)
      len = len << 8 | *p++;
  }
  __u8 key[4];
  __builtin_memcpy(key, p, sizeof(key));
  p += sizeof(key);
  if (len > end - p)
    return 2;

  __u32 hash = opcode;
  for (__u64 i = 0; i < len; i++) {
    p[i] ^= key[i % 4];
    hash = hash * 31 + p[i];
  }
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
