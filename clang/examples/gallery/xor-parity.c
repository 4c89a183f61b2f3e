// Adds a packet to the parity of its group, for forward error correction.
// packet: 02000000000102000000000208004500005d1234400040113c20c0000201c63364079c4017700049000000050200f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c935
// returns: 635459409

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define GROUP_SIZE 4
#define MAX_PAYLOAD 1200

struct fec_header {
  __be16 group;
  __u8 index, reserved;
};

struct parity {
  __u16 longest, lengths;
  __u8 members;
  __u8 bytes[MAX_PAYLOAD] __attribute__((aligned(8)));
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 16);
  __type(key, __u32);
  __type(value, struct parity);
} groups SEC(".maps");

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

static void xor_into(__u8 *to, const __u8 *from, __u32 len) {
  for (; len >= 8; len -= 8, to += 8, from += 8)
    *(__u64 *)to ^= *(const __u64 *)from;
  while (len--)
    *to++ ^= *from++;
}

SEC("xdp")
int xor_parity(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct fec_header *h = (void *)udp_payload(data, end, 6000);
  if (!h || (__u8 *)(h + 1) > end || h->index >= GROUP_SIZE)
    return 0;
  __u32 slot = bpf_ntohs(h->group) % 16, len = end - (__u8 *)(h + 1);
  struct parity *p = bpf_map_lookup_elem(&groups, &slot);
  if (!p || len > MAX_PAYLOAD || p->longest > MAX_PAYLOAD ||
      p->members & 1 << h->index)
    return 1;

  xor_into(p->bytes, (__u8 *)(h + 1), len);
  p->members |= 1 << h->index;
  p->lengths ^= len;
  if (len > p->longest)
    p->longest = len;

  __u32 hash = p->members + p->lengths;
  for (int i = 0; i < p->longest; i++)
    hash = hash * 31 + p->bytes[i];
  if (p->members == (1 << GROUP_SIZE) - 1) {
    __builtin_memset(p->bytes, 0, p->longest);
    p->members = p->lengths = p->longest = 0;
  }
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
