// The length given to bpf_skb_load_bytes may be zero.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("socket")
int starts_with_get(struct __sk_buff *skb) {
  char head[64] = {};
  __u32 len = (skb->len - 54) & 63;

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'len' is the size for bpf_skb_load_bytes(), and may be zero, which that does not allow
  if (bpf_skb_load_bytes(skb, 54, head, len))
    return 0;
  if (head[0] == 'G' && head[1] == 'E' && head[2] == 'T')
    return skb->len;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
