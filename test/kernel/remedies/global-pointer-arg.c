// A global function reads through a pointer argument that is never null.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 1989
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct flow {
  __u32 a, b;
};

__noinline int hash(const struct flow *f) { return f->a * 31 + f->b; }

SEC("xdp")
int prog(struct xdp_md *ctx) {
  struct flow f = {ctx->data_end - ctx->data, 5};
  return hash(&f);
}

char LICENSE[] SEC("license") = "GPL";
