// Corrects one damaged byte in a block with two Reed-Solomon check bytes.
// packet: 02000000000102000000000208004500004c1234400040113c31c0000201c63364079c4012c0003800000000000000005a0000000000000000000103020000000000000000000000000001030200001100000000000000000000
// returns: 24577

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BLOCK 16
__u8 exponents[255], logarithms[256];
bool tables_ready;
__u64 corrected, abandoned;

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static void build_tables(void) {
  __u32 x = 1;
  for (int i = 0; i < 255; i++) {
    exponents[i] = x;
    logarithms[x] = i;
    x <<= 1;
    if (x & 0x100)
      x ^= 0x11d;
  }
  tables_ready = true;
}

static __u8 multiply(__u8 a, __u8 b) {
  return a && b ? exponents[(logarithms[a] + logarithms[b]) % 255] : 0;
}

static __u8 evaluate(const __u8 *block, __u8 x) {
  __u8 sum = 0;
  for (int i = 0; i < BLOCK; i++)
    sum = multiply(sum, x) ^ block[i];
  return sum;
}

SEC("xdp")
int reed_solomon(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *block = udp_data(data, data_end, 4800);
  if (!block)
    return 0;
  if (!tables_ready)
    build_tables();
  __u32 places = 0, clean = 0;
  for (; (void *)(block + BLOCK) <= data_end; block += BLOCK) {
    __u8 s0 = evaluate(block, 1), s1 = evaluate(block, 2);
    if (!s0 && !s1) {
      clean++;
      continue;
    }
    int degree = (logarithms[s1] + 255 - logarithms[s0]) % 255;
    if (!s0 || !s1 || degree >= BLOCK) {
      abandoned++;
      continue;
    }
    block[BLOCK - 1 - degree] ^= s0;
    corrected++;
    places |= 1 << (BLOCK - 1 - degree);
  }
  return places << 8 | clean;
}

char LICENSE[] SEC("license") = "GPL";
