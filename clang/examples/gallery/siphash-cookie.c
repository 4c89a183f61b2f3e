// Computes a SYN cookie from the addresses and ports with SipHash-2-4.
// packet: 0200000000010200000000020800450000281234400040063c60c0000201c63364079c4001bb000003e8000007d05002100000000000
// returns: 557489684

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u64 secret[2] = {0x0706050403020100, 0x0f0e0d0c0b0a0908};

static __u64 rotl(__u64 x, int n) { return x << n | x >> (64 - n); }

static void rounds(__u64 v[4], int count) {
  while (count--) {
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotl(v[1], 13) ^ v[0];
    v[3] = rotl(v[3], 16) ^ v[2];
    v[0] = rotl(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = rotl(v[1], 17) ^ v[2];
    v[3] = rotl(v[3], 21) ^ v[0];
    v[2] = rotl(v[2], 32);
  }
}

static __u64 siphash(const __u8 *in, __u32 len) {
  __u64 v[4] = {secret[0] ^ 0x736f6d6570736575, secret[1] ^ 0x646f72616e646f6d,
                secret[0] ^ 0x6c7967656e657261, secret[1] ^ 0x7465646279746573};
  for (__u32 off = 0; off <= len; off += 8) {
    __u32 n = len - off < 8 ? len - off : 8;
    __u64 word = n < 8 ? (__u64)len << 56 : 0;
    for (__u32 i = 0; i < n; i++)
      word |= (__u64)in[off + i] << 8 * i;
    v[3] ^= word;
    rounds(v, 2);
    v[0] ^= word;
  }
  v[2] ^= 0xff;
  rounds(v, 4);
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}

SEC("xdp")
int siphash_cookie(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if (ip->protocol != IPPROTO_TCP || (void *)(tcp + 1) > end || !tcp->syn)
    return 0;
  __u32 tuple[3] = {ip->saddr, ip->daddr, (__u32)tcp->source << 16 | tcp->dest};
  return (siphash((__u8 *)tuple, sizeof(tuple)) + bpf_ntohl(tcp->seq)) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
