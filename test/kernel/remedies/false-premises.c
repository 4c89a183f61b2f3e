// Each program needs a remedy for its last sum, and invites the proof to assume
// something that is false.
//
// RUN: %bpf-cc %s > %t.o
// RUN: kernel-run %t.o --from 6.1 --program test_union --returns 9
// RUN: kernel-run %t.o --from 6.1 --program test_other_context --returns 9
// RUN: llvm-objdump -d --disassemble-symbols=no_packet %t.o | FileCheck %s

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 text[64];
unsigned from = 3, count = 5;

static __always_inline int read_related(void) {
  unsigned start = from, length = count;
  if (start > 63 || length > 63 || start + length > 63)
    return 0;
  return text[start + length] + text[start + length / 2];
}

struct {
  __u8 kind;
  union {
    _Bool flag;
    __u8 index;
  };
} item = {1, {.index = 77}};
int numbers[256] = {[77] = 9}, flags_set;

// The optimizer loads the flag whatever the kind is.
SEC("tc") int test_union(void *ctx) {
  flags_set += item.kind == 0 && item.flag;
  bpf_ktime_get_ns();
  return numbers[item.index] + read_related();
}

// To a tc program, another type's context is plain memory.
struct bpf_sock_ops last = {.op = 7};

__noinline int add_saved(struct __sk_buff *skb, struct bpf_sock_ops *saved) {
  return saved ? skb->len / 32 + saved->op + read_related() : 0;
}

SEC("tc") int test_other_context(struct __sk_buff *skb) {
  return add_saved(skb, &last);
}

// CHECK: 0x7777
SEC("sockops") int no_packet(struct bpf_sock_ops *ops) {
  __u8 *header = ops->skb_data;
  if (!header)
    flags_set = 0x7777;
  else if (header + 20 <= (__u8 *)ops->skb_data_end)
    flags_set = header[13] + read_related();
  return 1;
}
