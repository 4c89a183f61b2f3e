// A target of freplace stays a call, though Linux 5.10 then refuses it.
//
// RUN: %bpf-cc %s | llvm-objdump -dr --section=xdp - | FileCheck %s
// CHECK: R_BPF_64_32 hook
// RUN: %bpf-cc -DKEPT= %s | kernel-run --kernel 5.10 --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#ifndef KEPT
#define KEPT __attribute__((used))
#endif

struct verdict {
  int action;
};

KEPT __noinline int hook(struct xdp_md *ctx, struct verdict *usual) {
  volatile int action = usual ? usual->action : XDP_DROP;
  return action;
}

SEC("xdp") int filter(struct xdp_md *ctx) {
  struct verdict usual = {XDP_PASS};
  return hook(ctx, &usual);
}
