// A static function recurses to a small constant depth.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 184

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static __u32 tree_sum(const __u32 *t, int node, int depth) {
  if (!depth)
    return t[node];
  return tree_sum(t, 2 * node + 1, depth - 1) * 3 +
         tree_sum(t, 2 * node + 2, depth - 1) * 5;
}
__u32 tree[7] = {0, 0, 0, 1, 2, 3, 4};

SEC("xdp")
int prog(struct xdp_md *ctx) { return tree_sum(tree, 0, 2); }

char LICENSE[] SEC("license") = "GPL";
