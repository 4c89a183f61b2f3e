// Forwards a GUE packet for an unknown flow to the next proxy in its hop list.
// packet: 0200000000010200000000020800450000581234400040113c25c0000201c6336407a0284c430044000004040000000001030a0000010a0000020a000003450000281234400040063c60c0000201c6336407a02801bb10203040000000015010200000000000
// returns: 128036

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct flow {
  __be32 source, target, ports;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct flow);
  __type(value, __u8);
} local_flows SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, __be32);
  __type(value, __u8);
} drained SEC(".maps");

static void set_checksum(struct iphdr *ip) {
  __u16 *word = (__u16 *)ip;
  __u32 sum = 0;
  ip->check = 0;
  for (int i = 0; i < ip->ihl * 2; i++)
    sum += word[i];
  sum = (sum & 0xffff) + (sum >> 16);
  ip->check = ~(sum + (sum >> 16));
}

SEC("xdp")
int gue_second_chance(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(udp + 1) > end || udp->dest != bpf_htons(19523))
    return 0;
  __u8 *p = (__u8 *)(udp + 1);

  if (end - p < 8 || p[0] >> 5 || p[1] != IPPROTO_IPIP)
    return 0;
  int words = p[0] & 31, count = p[7];
  struct iphdr *inner = (void *)(p + 4 + 4 * words);
  if (count + 1 > words || (__u8 *)(inner + 1) > end || inner->ihl < 5 ||
      inner->protocol != IPPROTO_TCP)
    return 1;
  struct tcphdr *tcp = (void *)inner + inner->ihl * 4;
  if ((__u8 *)(tcp + 1) > end)
    return 1;
  struct flow flow = {inner->saddr, inner->daddr,
                      (__u32)tcp->source << 16 | tcp->dest};
  if (!tcp->syn && !bpf_map_lookup_elem(&local_flows, &flow)) {
    __be32 *hops = (__be32 *)(p + 8);
    for (int next = p[6]; next < count; next++) {
      __be32 hop = hops[next];
      if (hop == ip->daddr || bpf_map_lookup_elem(&drained, &hop))
        continue;
      p[6] = next + 1;
      ip->saddr = ip->daddr;
      ip->daddr = hop;
      udp->check = 0;
      set_checksum(ip);
      return next << 16 | bpf_ntohs(ip->check);
    }
  }
  __u8 yes = 1;
  bpf_map_update_elem(&local_flows, &flow, &yes, BPF_ANY);
  struct ethhdr saved = *eth;
  if (bpf_xdp_adjust_head(ctx, (__u8 *)inner - (__u8 *)ip) ||
      bpf_xdp_store_bytes(ctx, 0, &saved, sizeof(saved)))
    return 1;
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
