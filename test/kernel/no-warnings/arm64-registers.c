// Other architectures have more registers than x86-64.
//
// RUN: %silent

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct user_pt_regs {
  __u64 regs[31], sp, pc, pstate;
};

__noinline int get_goroutine(struct user_pt_regs *ctx) {
  return bpf_get_attach_cookie(ctx) + ctx->regs[28];
}

SEC("uprobe") int enter(struct user_pt_regs *ctx) { return get_goroutine(ctx); }
SEC("perf_event") int sample(struct user_pt_regs *ctx) { return ctx->pc; }

char LICENSE[] SEC("license") = "GPL";
