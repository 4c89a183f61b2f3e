// Descends through the boxes of an MP4 header to find its duration and tracks.
// packet: 0200000000010200000000020800450000a41234400040063be4c0000201c6336407a0281f90102030400000004d5018200000000000000000106674797069736f6d303030300000006c6d6f6f760000001c6d766864000000000000000000000000000002580000d2f0000000247472616b0000001c6d6469610000001468646c72000000000000000076696465000000247472616b0000001c6d6469610000001468646c720000000000000000736f756e
// returns: 23057
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define FOURCC(a, b, c, d) ((a) << 24 | (b) << 16 | (c) << 8 | (d))
#define MAX_DEPTH 5

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

SEC("xdp")
int mp4_boxes(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const __u8 *file = tcp_data(data, data_end, 8080);
  if (!file)
    return 0;
  __u32 ends[MAX_DEPTH] = {(const __u8 *)data_end - file}, at = 0, seconds = 0,
        video = 0, audio = 0;
  int depth = 0;
  while (depth >= 0) {
    if (ends[depth] - at < 8) {
      at = ends[depth--];
      continue;
    }
    const __u8 *box = file + at;
    __u32 size = be32(box);
    if (size < 8 || size > ends[depth] - at)
      return 1;
    switch (be32(box + 4)) {
    case FOURCC('m', 'o', 'o', 'v'):
    case FOURCC('t', 'r', 'a', 'k'):
    case FOURCC('m', 'd', 'i', 'a'):
      if (depth == MAX_DEPTH - 1)
        return 2;
      ends[++depth] = at + size;
      size = 8;
      break;
    case FOURCC('m', 'v', 'h', 'd'):
      if (size >= 28 && !box[8] && be32(box + 20))
        seconds = be32(box + 24) / be32(box + 20);
      break;
    case FOURCC('h', 'd', 'l', 'r'):
      if (size >= 20) {
        video += !__builtin_memcmp(box + 16, "vide", 4);
        audio += !__builtin_memcmp(box + 16, "soun", 4);
      }
      break;
    }
    at += size;
  }
  return (seconds << 8 | video << 4 | audio) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
