// The verifier accepts a choice between two context fields.
// RUN: %bpf-cc %s | kernel-run --returns 64

struct __sk_buff {
  unsigned len, pkt_type, mark, queue_mapping, protocol;
} __attribute__((preserve_static_offset));

volatile int which;

__attribute__((section("tc"))) int choose(struct __sk_buff *skb) {
  skb->mark = 64;
  return which ? skb->protocol : skb->mark;
}
