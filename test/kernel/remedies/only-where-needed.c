// A program that loads is the same with the check and without, even beside one
// that gets a remedy.
//
// RUN: %bpf-cc %s > %t.o
// RUN: %bpf-cc %s -mllvm -bpf-verify=off > %t.off.o
// RUN: kernel-run %t.o
// RUN: kernel-run %t.off.o --program trailer --rejected .
// RUN: llvm-objcopy --dump-section=xdp=%t.bytes %t.o
// RUN: llvm-objcopy --dump-section=xdp=%t.off.bytes %t.off.o
// RUN: cmp %t.bytes %t.off.bytes
//
// The assembly has the remedy too.
// RUN: clang --target=bpf -O2 -g -S %s -o - | llvm-mc -triple=bpf -mcpu=v3 -filetype=obj | kernel-run
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp") int header(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  return data + 2 > end ? 0 : data[1];
}

SEC("tc") int trailer(struct __sk_buff *skb) {
  __u8 *data = (__u8 *)(long)skb->data, *end = (__u8 *)(long)skb->data_end;
  return data + 2 > end ? 0 : end[-1];
}
