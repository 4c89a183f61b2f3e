// A kernel function may take a local variable whose type holds no pointer.
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.kernel -DKERNEL -DMEMBER=long
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o -DMEMBER=long
// RUN: bpf-verify --btf %t.kernel %t.o | FileCheck %s
// CHECK: lookup: accepted
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.kernel -DKERNEL -DMEMBER='long *'
// RUN: not bpf-verify --btf %t.kernel %t.o | FileCheck %s --check-prefix=POINTER
// POINTER: lookup: rejected: {{.*}} needs a pointer to a 'tuple'
struct xdp_md;
struct tuple {
  union {
    int small;
    MEMBER large;
  };
};

#ifdef KERNEL
void *bpf_xdp_flow_lookup(struct xdp_md *ctx, struct tuple *key) { return 0; }
#else
void *bpf_xdp_flow_lookup(struct xdp_md *, struct tuple *)
    __attribute__((section(".ksyms")));

__attribute__((section("xdp"))) int lookup(struct xdp_md *ctx) {
  struct tuple key = {};
  bpf_xdp_flow_lookup(ctx, &key);
  return 0;
}

__attribute__((section("license"))) char LICENSE[] = "GPL";
#endif
