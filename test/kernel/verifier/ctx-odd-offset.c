// An access to the context is split into one for each offset that it can have,
// not only for those that its type promises.
//
// RUN: %bpf-cc -mcpu=v3 %s > %t.o
// RUN: kernel-run --program aligned --returns 55 %t.o
// RUN: kernel-run --program odd --returns 770 %t.o
// RUN: kernel-run --program odd_base --returns 262914 %t.o
// RUN: kernel-run --program arguments --kernel 6.1,6.12 \
// RUN:   --rejected 'invalid bpf_context access' %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 one = 1, four = 4;

SEC("tc") int aligned(struct __sk_buff *skb) {
  skb->cb[1] = 55;
  return *(__u32 *)((char *)skb->cb + (four & 12));
}

SEC("tc") int odd(struct __sk_buff *skb) {
  skb->cb[0] = 0x04030201;
  return *(__u16 *)((char *)skb->cb + (one & 7));
}

SEC("tc") int odd_base(struct __sk_buff *skb) {
  skb->cb[1] = 0x04030201;
  skb->cb[2] = 0;
  return *(__u32 *)((char *)skb->cb + 1 + (four & 12));
}

// Here the compiler trusts the type, so the kernel must see the odd offset.
SEC("syscall") int arguments(__u8 *bytes) {
  return *(__u16 *)(bytes + (one & 7));
}

char LICENSE[] SEC("license") = "GPL";
