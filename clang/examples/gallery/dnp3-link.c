// Verifies the block CRCs of a DNP3 frame and counts its function code.
// packet: 02000000000102000000000208004500004d1234400040063c3bc0000201c6336407a0284e20102030400000004d501820000000000005641cc40a0001005377c0c1013c02063c03063c04063c01061ed34e0100000501020003bc
// returns: 16843274
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u32 functions[256];

static __u16 crc_dnp(const __u8 *p, int len) {
  __u16 crc = 0;
  for (int i = 0; i < len; i++) {
    crc ^= p[i];
    for (int bit = 0; bit < 8; bit++)
      crc = crc & 1 ? crc >> 1 ^ 0xa6bc : crc >> 1;
  }
  return ~crc;
}

static int block_ok(const __u8 *p, int len) {
  return crc_dnp(p, len) == (p[len] | p[len + 1] << 8);
}

SEC("xdp")
int dnp3_link(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end)
    return 0;
  __u8 *frame = (__u8 *)tcp + tcp->doff * 4;
  if ((void *)frame + 10 > data_end || frame[0] != 0x05 || frame[1] != 0x64)
    return 0;
  if (!block_ok(frame, 8) || frame[2] < 8)
    return 1;

  // Every 16 bytes of user data are followed by their own CRC.
  int left = frame[2] - 5;
  int blocks = (left + 15) / 16;
  __u8 *p = frame + 10;
  if ((void *)p + left + 2 * blocks > data_end)
    return 2;
  __u8 function = p[2];
  while (left > 0) {
    int size = left < 16 ? left : 16;
    if (!block_ok(p, size))
      return 3;
    p += size + 2;
    left -= size;
  }
  functions[function]++;
  return (functions[function] << 24 ^ function << 16 ^ blocks << 8 ^ frame[4]) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
