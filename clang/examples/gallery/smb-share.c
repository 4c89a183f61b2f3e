// Reports the share that an SMB2 client connects to and flags hidden ones.
// packet: 0200000000010200000000020800450000941234400040063bf4c0000201c6336407a02801bd102030400000004d501820000000000000000068fe534d4240000100000000000300000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000009000000480020005c005c00660069006c0065007300300031005c00410064006d0069006e002400
// returns: 823717798

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SMB2_HEADER 64
#define TREE_CONNECT 3

struct event {
  __be32 client;
  __u8 hidden, share_at;
  char path[82];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

static __u16 le16(const __u8 *p) { return p[0] | p[1] << 8; }

SEC("xdp")
int smb_share(struct xdp_md *ctx) {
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
  const __u8 *smb = (__u8 *)tcp + tcp->doff * 4 + 4;
  long size = (__u8 *)data_end - smb;
  if (size < SMB2_HEADER + 8 || __builtin_memcmp(smb, "\xfeSMB", 4) ||
      le16(smb + 12) != TREE_CONNECT)
    return 0;
  int offset = le16(smb + SMB2_HEADER + 4);
  int bytes = le16(smb + SMB2_HEADER + 6);
  if (bytes < 2 || offset + bytes > size)
    return 1;

  struct event e = {.client = ip->saddr};
  int chars = bytes / 2;
  if (chars >= (int)sizeof(e.path))
    chars = sizeof(e.path) - 1;
  for (int i = 0; i < chars; i++) {
    __u16 c = le16(smb + offset + 2 * i);
    e.path[i] = c < 128 ? c : '?';
    if (c == '\\')
      e.share_at = i + 1;
  }
  e.hidden = e.path[chars - 1] == '$';
  bpf_ringbuf_output(&events, &e, offsetof(struct event, path) + chars + 1, 0);

  __u32 result = e.hidden;
  for (const char *p = e.path + e.share_at; *p; p++)
    result = result * 37 + *p;
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
