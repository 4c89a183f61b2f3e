// A probe read whose result is only stored fills that place itself, with zeros
// if it fails. A variable that is loaded later keeps its store.
//
// RUN: %bpf-cc %s -o %t.o
// RUN: kernel-run %t.o --program copies --returns 4207
// RUN: kernel-run %t.o --program overlaps --returns 16
// RUN: llvm-objdump -d %t.o | FileCheck %s

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char licence[] SEC("license") = "GPL";

struct {
  __u32 good, bad, next;
} event = {1, 1, 7};
__u32 source = 42;

#define READ(from)                                                             \
  ({                                                                           \
    __u32 value;                                                               \
    bpf_probe_read_kernel(&value, sizeof value, from);                         \
    value;                                                                     \
  })

// CHECK-LABEL: <copies>:
// CHECK-NOT: r10
// CHECK: exit
SEC("tc") int copies(void) {
  event.good = READ(&source);
  event.bad = READ((void *)8);
  barrier();
  return event.good * 100 + event.bad * 10 + event.next;
}

// CHECK-LABEL: <loaded>:
// CHECK: call 0x71
// CHECK-NEXT: [[VALUE:w[0-9]]] = *(u32 *)(r10 -
// CHECK-NEXT: *(u32 *)(r10 - {{.*}}) = [[VALUE]]
SEC("tc") int loaded(struct __sk_buff *skb) {
  __u32 words[2] = {};
  bpf_skb_load_bytes(skb, 0, words, 8);
  words[1] = READ(&source);
  bpf_skb_load_bytes(skb, 0, words, 4);
  return words[1];
}

__u8 buffer[64] __attribute__((aligned(16)));
volatile int zero;

static __noinline void copy_wide(__u8 *to, __u8 *from) {
  unsigned __int128 value;
  bpf_probe_read_kernel(&value, sizeof value, from);
  *(unsigned __int128 *)to = value;
}

// The helper would read what it has just written.
SEC("tc") int overlaps(void) {
  buffer[8] = 8;
  buffer[16] = 16;
  copy_wide(buffer + 16 + (zero & 16), buffer + 8 + (zero & 16));
  return buffer[24];
}
