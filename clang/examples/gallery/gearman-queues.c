// Routes Gearman jobs to a server by a jump hash of their function and unique name.
// packet: 0200000000010200000000020800450000721234400040063c16c0000201c6336407a028127a00001000000020005018200000000000005245510000000700000014726573697a6500696d672d31303431006461746100524551000000100000000470696e6700524551000000120000000e6d61696c007537370068656c6c6f
// returns: 313

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SERVERS 11

struct request {
  __be32 magic, type, size;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, SERVERS);
  __type(key, __u32);
  __type(value, __u64);
} queued SEC(".maps");

static __u32 jump_hash(__u64 key, __u32 buckets) {
  __u64 bucket = 0, next = 0;
  while (next < buckets) {
    bucket = next;
    key = key * 2862933555777941757ULL + 1;
    next = ((bucket + 1) << 31) / ((key >> 33) + 1);
  }
  return bucket;
}

static int is_submit(__u32 type) {
  return type == 7 || type == 18 || type == 21 || (type >= 32 && type <= 34);
}

SEC("tc")
int gearman_queues(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)) ||
      tcp.dest != bpf_htons(4730) || tcp.doff < 5)
    return 0;
  off += tcp.doff * 4;
  struct request r;
  __u32 route = 1;
  while (!bpf_skb_load_bytes(skb, off, &r, sizeof(r))) {
    __u32 size = bpf_ntohl(r.size);
    off += sizeof(r);
    if (r.magic != bpf_htonl(0x00524551) || size > skb->len - off)
      break;
    if (size && is_submit(bpf_ntohl(r.type))) {
      __u8 names[128];
      __u32 n = size < sizeof(names) ? size : sizeof(names);
      if (bpf_skb_load_bytes(skb, off, names, n))
        break;
      __u64 key = 0;
      int ended = 0;
      for (__u32 i = 0; i < n && ended < 2; i++) {
        key = key * 131 + names[i];
        ended += !names[i];
      }
      if (ended < 2)
        return 1;
      __u32 server = jump_hash(key, SERVERS);
      __u64 *count = bpf_map_lookup_elem(&queued, &server);
      if (count)
        ++*count;
      route = route * 16 + server;
    }
    off += size;
  }
  return route % 1000000007;
}

char LICENSE[] SEC("license") = "GPL";
