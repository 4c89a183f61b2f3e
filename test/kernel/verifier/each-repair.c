// Safe programs of further shapes load, and need their repairs to.
//
// RUN: %bpf-cc %s > %t.o
// RUN: kernel-run --program mirrored --returns 7 %t.o
// RUN: kernel-run --program shifted --returns 3 %t.o
// RUN: kernel-run --program last_left --returns 2 %t.o
// RUN: kernel-run --program window --returns 15 %t.o
// RUN: kernel-run --program walk --returns 10 %t.o
// RUN: kernel-run --program slice --returns 7 %t.o
// RUN: kernel-run --program payload --returns 6 %t.o
// RUN: kernel-run --program trailer --returns 21 %t.o
// RUN: kernel-run --program either --returns 0 %t.o
//
// DEFINE: %{without} = %bpf-cc %s -mllvm -bpf-verify=off -mllvm -bpf-disable-repair
// RUN: %{without}=bounds | kernel-run --program mirrored --rejected unbounded
// RUN: %{without}=loops | kernel-run --program walk --rejected outside
// RUN: %{without}=context | kernel-run --program either --rejected 'ctx|same insn'

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 two = 2, four = 4;
__u8 table[8] SEC(".data.table") = {1, 2, 3, 4, 5, 6, 7, 8};

SEC("xdp") int mirrored(void *ctx) {
  __u64 i = two - 1;
  return i > 7 ? 0 : table[7 - i];
}

// One end is checked on the word, and the other on the field.
SEC("xdp") int shifted(void *ctx) {
  __u32 word = two << 8;
  int field = word >> 8;
  if (field <= 0)
    return 0;
  if (field >= 7)
    return 0;
  return table[field];
}

SEC("xdp") int last_left(void *ctx) {
  __u32 total = four - 1, used = two - 1;
  if (total > 8 || used >= total)
    return 0;
  return table[total - used - 1];
}

// The optimizer proves the inner check from the outer ones.
SEC("xdp") int window(void *ctx) {
  __u32 start = four - 1, length = four - 1, sum = 0;
  if (start > 8 || length > 8 || start + length > 8)
    return 0;
  for (__u32 i = 0; i < length; i++) {
    if (start + i >= 8)
      break;
    sum += table[start + i];
  }
  return sum;
}

SEC("xdp") int walk(void *ctx) {
  __u32 length = four, sum = 0;
  if (length > 8)
    return 0;
  for (__u8 *p = table; p != table + length; p++)
    sum += *p;
  return sum;
}

// Neither the counter nor its limit is a constant for the verifier.
SEC("xdp") int slice(void *ctx) {
  __u64 start = two, end = four, sum = 0;
  if (end > 8)
    return 0;
  for (__u64 i = start; i < end; i++)
    sum += table[i];
  return sum;
}

SEC("xdp") int payload(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u64 length = four, sum = 0;
  if (length > 40 || data + length > end)
    return 0;
  for (__u64 i = 0; i < length; i++) {
    if (data + i + 1 > end)
      break;
    sum += data[i];
  }
  return sum;
}

SEC("xdp") int trailer(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u64 length = four * 6;
  if (length < 4 || length > 100)
    return 0;
  __u8 *last = data + (length - 4);
  return last + 4 > end ? 0 : last[1];
}

SEC("tc") int either(struct __sk_buff *ctx) {
  return two ? ctx->mark : ctx->priority;
}

char LICENSE[] SEC("license") = "GPL";
