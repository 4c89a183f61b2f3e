// The window of a relocated bit-field is no better aligned than its record.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 5
// RUN: %bpf-cc -DKERNEL_OBJECT %s | kernel-run --kernel 6.12 --returns 5

#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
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

SEC("tc") int at_either_offset(struct __sk_buff *skb) {
  __u8 bytes[16] __attribute__((aligned(8))) = {};
  bpf_skb_load_bytes(skb, 0, bytes, sizeof(bytes));
  struct idt_bits *bits = (void *)(bytes + (skb->len > 10 ? 5 : 8));
  return bits->ist;
}

SEC("tc") int with_odd_stride(struct __sk_buff *skb) {
  struct __attribute__((packed)) {
    __u8 tag;
    struct idt_bits bits;
  } records[4] = {};
  bpf_skb_load_bytes(skb, 0, records, sizeof(records));
  int sum = 0;
#pragma nounroll
  for (int i = 0; i < 4; i++)
    sum += records[i].bits.ist;
  return sum - 9;
}

struct qstr___wide {
  unsigned long len;
} __attribute__((preserve_access_index));

// An ordinary field stays one access, which the loader resizes.
SEC("tc") int in_words(struct __sk_buff *skb) {
  __u32 words[16] __attribute__((aligned(8))) = {};
  bpf_skb_load_bytes(skb, 0, words, 48);
  struct qstr___wide *name = (void *)&words[2 * (skb->mark & 3)];
  return name->len == 0x07060504 ? 5 : 0;
}

#ifdef KERNEL_OBJECT
struct perf_event_attr___local {
  __u64 flags : 38, __reserved_1 : 26;
} __attribute__((packed, preserve_access_index));

extern void *bpf_rdonly_cast(const void *, __u32) __ksym;
char LICENSE[] SEC("license") = "GPL";

// The kernel allows no read of part of a bit-field.
SEC("tc") int in_kernel_object(void *ctx) {
  struct perf_event_attr___local *attributes = bpf_rdonly_cast(
      0, bpf_core_type_id_kernel(struct perf_event_attr___local));
  return 5 + attributes->__reserved_1;
}
#endif
