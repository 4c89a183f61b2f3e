// Removes the Teredo wrapping of an IPv6 packet whose source address matches the outer sender.
// packet: 0200000000010200000000020800450000681234400040113c15c0000201c6336407a0280dd80054000000010403636c69316d616300000000000000000000005fd73ffffdfe6000000000083a4020010000c633640700005fd73ffffdfe20010db80000000000000000000000098000000000010001
// returns: 4408056

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, __u64);
} clients SEC(".maps");

static __u32 hash_bytes(const void *data, __u32 size) {
  const __u8 *bytes = data;
  __u32 hash = 2166136261u;
  for (__u32 i = 0; i < size; i++)
    hash = (hash ^ bytes[i]) * 16777619;
  return hash;
}

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

static int is_inverse(const __u8 *a, const __u8 *b, int size) {
  while (size--)
    if ((*a++ ^ *b++) != 0xff)
      return 0;
  return 1;
}

SEC("xdp")
int teredo_unwrap(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end,
       *p = udp_payload(data, end, 3544);
  if (!p)
    return 0;
  struct iphdr *outer = (void *)(data + ETH_HLEN);
  struct udphdr *udp = (struct udphdr *)p - 1;
  __u32 client = 0;
  if (p + 4 <= end && p[0] == 0 && p[1] == 1) {
    __u32 size = 4 + p[2] + p[3] + 9;
    if (p + size > end)
      return 1;
    client = hash_bytes(p + 4, p[2]);
    p += size;
  }
  if (p + 8 <= end && p[0] == 0 && p[1] == 0)
    p += 8;
  struct ipv6hdr *inner = (void *)p;
  if ((__u8 *)(inner + 1) > end || inner->version != 6 ||
      bpf_ntohs(inner->payload_len) > end - (__u8 *)(inner + 1))
    return 1;
  __u8 *source = (__u8 *)&inner->saddr;
  if (source[0] != 0x20 || source[1] != 1 || source[2] || source[3] ||
      !is_inverse(source + 10, (__u8 *)&udp->source, 2) ||
      !is_inverse(source + 12, (__u8 *)&outer->saddr, 4))
    return 2;
  __u64 now = bpf_ktime_get_ns();
  bpf_map_update_elem(&clients, &client, &now, BPF_ANY);
  struct ethhdr eth = *(struct ethhdr *)data;
  eth.h_proto = bpf_htons(ETH_P_IPV6);
  int removed = p - data - ETH_HLEN;
  if (bpf_xdp_adjust_head(ctx, removed) ||
      bpf_xdp_store_bytes(ctx, 0, &eth, sizeof(eth)))
    return 3;
  return client % 10000 * 1000 + removed;
}

char LICENSE[] SEC("license") = "GPL";
