// Merges two sorted lists of security labels to find those they share.
// packet: 02000000000102000000000288b50700030008001500640100012c0385
// returns: 1053874404

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_LABELS 32

__u16 granted[MAX_LABELS] = {1, 8, 20, 21, 255, 300, 900, 1000};
__u32 granted_count = 8;

static int intersect(const __be16 *a, int a_len, const __u16 *b, int b_len,
                     __u16 *out) {
  int i = 0, j = 0, n = 0;
  while (i < a_len && j < b_len) {
    __u16 label = bpf_ntohs(a[i]);
    if (label < b[j]) {
      i++;
    } else if (label > b[j]) {
      j++;
    } else {
      out[n++] = label;
      i++;
      j++;
    }
  }
  return n;
}

SEC("xdp")
int label_intersection(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *count = data + ETH_HLEN;
  if (count >= end || count + 1 + *count * 2 > end ||
      granted_count > MAX_LABELS)
    return 0;

  __u16 shared[MAX_LABELS];
  int n =
      intersect((__be16 *)(count + 1), *count, granted, granted_count, shared);
  __u32 hash = n;
  for (int i = 0; i < n; i++)
    hash = hash * 1021 + shared[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
