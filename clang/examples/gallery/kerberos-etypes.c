// Counts Kerberos ticket requests that offer only weak encryption types.
// packet: 0200000000010200000000020800450000501234400040113c2dc0000201c6336407a0280058003c00006c323030a103020105a20302010ca4243022a20d1b0b4558414d504c452e4f5247a70402021234a80b3009020117020103020118
// returns: 25165832

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct span {
  int at, end;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __be32);
  __type(value, __u32);
} suspects SEC(".maps");

static int enter(const __u8 *m, struct span *s, int tag) {
  while (s->end - s->at >= 2) {
    int found = m[s->at++], size = m[s->at++];
    if (size & 0x80) {
      int bytes = size & 0x7f;
      if (bytes > 2 || bytes > s->end - s->at)
        return 0;
      for (size = 0; bytes; bytes--)
        size = size << 8 | m[s->at++];
    }
    if (size > s->end - s->at)
      return 0;
    if (found == tag) {
      s->end = s->at + size;
      return 1;
    }
    s->at += size;
  }
  return 0;
}

SEC("xdp")
int kerberos_etypes(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  __u8 *p = (__u8 *)(udp + 1);
  if (p > end || udp->dest != bpf_htons(88))
    return 0;
  static const __u8 route[] = {0x6c, 0x30, 0xa4, 0x30, 0xa8, 0x30};
  struct span s = {0, end - p};
  for (int i = 0; i < sizeof(route); i++)
    if (!enter(p, &s, route[i]))
      return 0;
  __u32 offered = 0;
  for (struct span item = s; enter(p, &item, 2);
       item = (struct span){item.end, s.end})
    if (item.end - item.at == 1 && p[item.at] < 31)
      offered |= 1u << p[item.at];
  if (offered & 0xfu << 17)
    return 2;
  __be32 client = ip->saddr;
  __u32 one = 1, *count = bpf_map_lookup_elem(&suspects, &client);
  if (count)
    __sync_fetch_and_add(count, 1);
  else
    bpf_map_update_elem(&suspects, &client, &one, BPF_ANY);
  return offered;
}

char LICENSE[] SEC("license") = "GPL";
