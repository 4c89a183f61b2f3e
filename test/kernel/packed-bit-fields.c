// The window of a relocated bit-field is no better aligned than its record.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 5

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct idt_bits {
  __u16 ist : 3, zero : 5, type : 5, dpl : 2, p : 1;
} __attribute__((packed, preserve_access_index));

SEC("tc") int at_odd_offset(struct __sk_buff *skb) {
  __u8 bytes[16] __attribute__((aligned(8))) = {};
  bpf_skb_load_bytes(skb, 0, bytes, sizeof(bytes));
  struct idt_bits *bits = (void *)(bytes + 5);
  bits->zero = skb->len;
  return bits->ist;
}
