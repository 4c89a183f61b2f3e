// Appends a circuit tag to a PPPoE discovery packet that has room for it.
// packet: 020000000001020000000002886311090000000f01010003697370010300040a0b0c0d00000000000000000000000000000000000000000000000000
// returns: 1805183083

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TAG_VENDOR 0x0105

struct pppoe {
  __u8 version, code;
  __be16 session, length;
  __u8 tags[];
};

char circuit[32] = "eth 0/3:101";

SEC("xdp")
int pppoe_circuit(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct pppoe *h = (void *)(eth + 1);
  if (h->tags > end || eth->h_proto != bpf_htons(ETH_P_PPP_DISC))
    return 0;
  int len = bpf_ntohs(h->length), room = end - h->tags;
  if (len > room)
    return 1;

  int off = 0;
  while (off + 4 <= len) {
    if ((h->tags[off] << 8 | h->tags[off + 1]) == TAG_VENDOR)
      return 2;
    off += 4 + (h->tags[off + 2] << 8 | h->tags[off + 3]);
  }
  int n = 0;
  while (n < sizeof(circuit) && circuit[n])
    n++;
  if (off != len || len + 4 + n > room)
    return 3;

  __u8 *tag = h->tags + len;
  *(__be16 *)tag = bpf_htons(TAG_VENDOR);
  *(__be16 *)(tag + 2) = bpf_htons(n);
  __builtin_memcpy(tag + 4, circuit, n);
  len += 4 + n;
  h->length = bpf_htons(len);

  __u32 hash = 0;
  for (int i = 0; i < len; i++)
    hash = hash * 31 + h->tags[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
