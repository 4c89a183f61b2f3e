// An index read back from a map value is trusted to be in range.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct history {
  __u32 next;
  __u32 rtt[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct history);
} rtts SEC(".maps");

SEC("sockops")
int sample_rtt(struct bpf_sock_ops *ops) {
  __u32 peer = ops->remote_ip4;
  struct history *h = bpf_map_lookup_elem(&rtts, &peer);

  if (!h || ops->op != BPF_SOCK_OPS_RTT_CB)
    return 1;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'h->rtt[h->next]' may lie outside the 68 bytes of a value of 'rtts': its offset can be 4 to 17179869184, and a write of 4 bytes needs 0 to 64
  h->rtt[h->next] = ops->srtt_us >> 3;
  h->next = (h->next + 1) % 16;
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
