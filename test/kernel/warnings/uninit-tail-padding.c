// A static function sends a struct whose tail padding was never written.
//
// RUN: %warns
#include <linux/bpf.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

struct drop {
  __u64 when;
  __u32 len;
  __u8 reason;
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} drops SEC(".maps");

static __noinline void publish(struct drop *d) {
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the padding after 'd.reason' is never set, and is sent to user space
  bpf_ringbuf_output(&drops, d, sizeof(*d), 0);
}

SEC("tc")
int drop_jumbo(struct __sk_buff *skb) {
  struct drop d;

  if (skb->len <= 1514)
    return TC_ACT_OK;
  d.when = bpf_ktime_get_ns();
  d.len = skb->len;
  d.reason = 1;
  publish(&d);
  return TC_ACT_SHOT;
}

char LICENSE[] SEC("license") = "GPL";
