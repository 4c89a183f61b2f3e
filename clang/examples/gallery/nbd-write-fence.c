// Stops NBD writes and trims that touch fenced extents and marks the regions that the others dirty.
// packet: 02000000000102000000000208004500008c1234400040063bfcc0000201c6336407a0282a39000003e8000007d05018200000000000256095130000000100000000000000010000000000500000000000100000000000000000000000000000000025609513000000000000000000000002000000000000000000001000256095130000000400000000000000030000000003e0000000500000
// returns: 603

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define REGIONS 4096
#define FENCES 8

struct request {
  __be32 magic;
  __be16 flags, type;
  __be64 handle, from;
  __be32 length;
} __attribute__((packed));
struct disk {
  __u32 fences;
  struct {
    __u64 first, last;
  } fence[FENCES];
  __u64 dirty[REGIONS / 64];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct disk);
} disks SEC(".maps");

// Returns where the TCP payload starts, or 0 if there is none.
static __u32 payload_offset(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) || tcp.doff < 5)
    return 0;
  offset += tcp.doff * 4;
  return offset < skb->len ? offset : 0;
}

SEC("tc")
int nbd_write_fence(struct __sk_buff *skb) {
  __u32 zero = 0, offset = payload_offset(skb);
  struct disk *disk = bpf_map_lookup_elem(&disks, &zero);
  if (!offset || !disk)
    return 0;
  int marked = 0, requests = 0;
  struct request r;
  while (!bpf_skb_load_bytes(skb, offset, &r, sizeof(r))) {
    if (r.magic != bpf_htonl(0x25609513))
      return 1;
    offset += sizeof(r);
    requests++;
    __u16 type = bpf_ntohs(r.type);
    __u32 length = bpf_ntohl(r.length);
    if ((type != 1 && type != 4 && type != 6) || !length)
      continue;
    __u64 first = bpf_be64_to_cpu(r.from), last = first + length - 1;
    if (last < first || last >> 20 >= REGIONS)
      return 2;
    for (__u32 i = 0; i < disk->fences && i < FENCES; i++)
      if (first <= disk->fence[i].last && last >= disk->fence[i].first)
        return 3;
    for (__u32 region = first >> 20; region <= last >> 20; region++) {
      __u64 bit = 1ULL << region % 64;
      marked += !(disk->dirty[region / 64] & bit);
      disk->dirty[region / 64] |= bit;
    }
    if (type == 1) {
      if (length > skb->len - offset)
        break;
      offset += length;
    }
  }
  return marked * 100 + requests;
}

char LICENSE[] SEC("license") = "GPL";
