// Counts continuity errors in the MPEG transport packets of a datagram.
// packet: 0200000000010200000000020800450001941234400040113ae9c0000201c63364079c4004d2018000004741003007100001e2407e00f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf358c2e0718822ce47ca8c74107e66cb0e4b2b3f4d58d82ca6386d2c96e760e819b85c924c3597164c4a6058a00581a22b22de50472433d2e44fed8b6b8357e44cd3129903ac1d45597a242fdf11f8f2b1a39f3c3e693114351dcbed407e3e6b605b99e8306dda748a61e029a8a3f415b024701001373a9bef499bbf4dc7bd2a4f2c8af5bd99f267a0ed3197217dd2bba1537436e5c2441e3d54410492b788768bcff2218cf8f7373abe8e394daf807e24e58c367402e281f9bddf85336d15b579b74e4250950c9c994752666ae81c78b283592edff935d406e8fdb72a34980be64d347bdcdda5117b919f538dcb77eacfe863e5282fa940bf3eb573f5fc12f4f8b12cd8aefd2f6e1716f7b8780ce6cab44e78db5e6265632094a04fcde45a00607b90c305da0480377e97e8dee
// returns: 1898513889

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TS_SIZE 188

struct streams {
  // One more than the last counter, so that zero means not seen.
  __u8 last[8192];
  __u32 errors;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct streams);
} state SEC(".maps");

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

SEC("xdp")
int mpeg_ts(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u32 zero = 0;
  struct streams *s = bpf_map_lookup_elem(&state, &zero);
  __u8 *payload = udp_payload(data, end, 1234);
  if (!s || !payload)
    return 0;

  int packets = (end - payload) / TS_SIZE;
  __u32 digest = 0;
  for (int i = 0; i < packets; i++) {
    __u8 *ts = payload + i * TS_SIZE;
    if (ts[0] != 0x47)
      return 1;
    int pid = (ts[1] & 0x1f) << 8 | ts[2], counter = ts[3] & 15, start = 4;
    if (ts[3] & 0x20) {
      start += 1 + ts[4];
      if (ts[4] >= 7 && ts[5] & 0x10)
        digest += bpf_ntohl(*(__be32 *)(ts + 6));
    }
    if (!(ts[3] & 0x10) || start >= TS_SIZE)
      continue;
    if (s->last[pid] && s->last[pid] % 16 != counter)
      s->errors++;
    s->last[pid] = counter + 1;
    digest = digest * 31 + ts[start] + pid;
  }
  return (digest * 16 + s->errors) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
