// Code that the verifier reaches only once the loader turns a setting on gets
// its remedies too.
//
// RUN: %bpf-cc -Werror %s 2> %t.said > %t.o
// RUN: count 0 < %t.said
// RUN: kernel-run --returns 0 %t.o
// RUN: printf '\1\0\0\0' > %t.rodata
// RUN: llvm-objcopy --update-section .rodata=%t.rodata %t.o
// RUN: kernel-run --returns 63 %t.o
//
// A callback would keep the program from Linux 5.10, where it loads with the
// setting off. So the user must ask for that, and a build does not fail.
// RUN: %bpf-cc -DLONG -mllvm -bpf-verify=error %s 2> %t.said > %t.o
// RUN: FileCheck %s < %t.said
// RUN: kernel-run --kernel 5.10 --returns 0 %t.o
// RUN: sed 's,SEC("xdp"),SEC("xdp_walk"),' %s > %t.behind-setting.c
// RUN: %bpf-cc -DLONG %t.behind-setting.c 2> %t.said > %t.o
// RUN: FileCheck %s < %t.said
// RUN: %bpf-cc -DLONG -mllvm -bpf-min-kernel=5.17 %s 2> %t.said > %t.o
// RUN: count 0 < %t.said
// RUN: llvm-objcopy --update-section .rodata=%t.rodata %t.o
// RUN: kernel-run --from 6.1 --returns 2016 %t.o
//
// The model knows that, though its walk does not get to the callback.
// RUN: not bpf-verify --kernel 5.10 --set enabled=0 %t.o | FileCheck %s --check-prefix=OLD
// RUN: kernel-run --kernel 5.10 --rejected 'number of funcs|ld_imm64' %t.o

// CHECK: behind-setting.c:{{[0-9]+}}:{{[0-9]+}}: warning: the kernel will reject 'walk' if it is loaded so that this code can run
// CHECK: note: {{.*}} allow that with -mllvm -bpf-min-kernel=5.17
// OLD: walk: rejected: callbacks need Linux 5.13

#include <linux/bpf.h>
#include <stdbool.h>
#include <bpf/bpf_helpers.h>

const volatile int enabled = 0;

SEC("xdp") int walk(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (!enabled)
    return 0;
#ifdef LONG
  int pairs = 0;
  for (__u8 *first = data; first < end; first++)
    for (__u8 *second = data; second < first; second++)
      pairs += *second < *first;
  return pairs;
#else
  if (data + 2 > end || data + data[1] + 62 >= end)
    return 1;
  return end[-1];
#endif
}

char LICENSE[] SEC("license") = "GPL";
