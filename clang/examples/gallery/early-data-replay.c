// Refuses a TLS ClientHello that sends early data under a session ticket already seen.
// packet: 0200000000010200000000020800450000a21234400040063be6c0000201c6336407a02801bb00001000000020005018200000000000160301007501000071030300000000000000000000000000000000000000000000000000000000000000000000041301130201000044002b0003020304002a0000002900350010000a7469636b65742d61626300001388002120000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f
// returns: 10971225

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct reader {
  const __u8 *at, *end;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u64);
  __type(value, __u32);
} tickets SEC(".maps");

static int number(struct reader *r, int width) {
  if (r->end - r->at < width)
    return -1;
  int value = 0;
  while (width--)
    value = value << 8 | *r->at++;
  return value;
}

static int vector(struct reader *r, int width, struct reader *inner) {
  int size = number(r, width);
  if (size < 0 || size > r->end - r->at)
    return 0;
  inner->at = r->at;
  inner->end = r->at += size;
  return 1;
}

SEC("xdp")
int early_data_replay(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->doff < 5 || tcp->dest != bpf_htons(443))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (p >= end)
    return 0;
  if (end - p < 43 || p[0] != 22 || p[5] != 1)
    return 0;
  struct reader hello = {p + 43, end}, unused, list, body, identities, ticket;
  if (!vector(&hello, 1, &unused) || !vector(&hello, 2, &unused) ||
      !vector(&hello, 1, &unused) || !vector(&hello, 2, &list))
    return 1;
  int early = 0;
  for (int type; (type = number(&list, 2)) >= 0;) {
    if (!vector(&list, 2, &body))
      return 1;
    if (type == 42)
      early = 1;
    if (type != 41 || !early)
      continue;
    if (!vector(&body, 2, &identities) || !vector(&identities, 2, &ticket))
      return 1;
    __u64 hash = 0xcbf29ce484222325;
    while (ticket.at < ticket.end)
      hash = (hash ^ *ticket.at++) * 0x100000001b3;
    __u32 client = ip->saddr;
    if (bpf_map_update_elem(&tickets, &hash, &client, BPF_NOEXIST))
      return 1;
    return hash >> 40;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
