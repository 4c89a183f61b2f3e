// A record that was discarded falls through to the submit.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} heads SEC(".maps");

SEC("socket")
int capture(struct __sk_buff *skb) {
  void *rec = bpf_ringbuf_reserve(&heads, 64, 0);

  if (!rec)
    return 0;
  if (bpf_skb_load_bytes(skb, 0, rec, 64) < 0)
    bpf_ringbuf_discard(rec, 0);
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'rec' is used after it was released
  bpf_ringbuf_submit(rec, 0);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
