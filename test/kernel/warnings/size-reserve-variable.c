// The size of a ring buffer reservation is not a constant.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} packets SEC(".maps");

SEC("tc")
int mirror(struct __sk_buff *skb) {
  __u32 len = skb->len;
  void *rec;

  if (len < 14 || len > 1500)
    return TC_ACT_OK;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'len' must be a constant for bpf_ringbuf_reserve(), but can be 14 to 1500
  rec = bpf_ringbuf_reserve(&packets, len, 0);
  if (!rec)
    return TC_ACT_OK;
  bpf_skb_load_bytes(skb, 0, rec, 14);
  bpf_ringbuf_submit(rec, 0);
  return TC_ACT_OK;
}

char LICENSE[] SEC("license") = "GPL";
