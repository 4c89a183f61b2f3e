// A plain array of interface numbers is passed to bpf_redirect_map.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 8);
  __type(key, __u32);
  __type(value, __u32);
} tx_ports SEC(".maps");

SEC("xdp")
int forward(struct xdp_md *ctx) {
  __u32 out = ctx->ingress_ifindex & 7;

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: '&tx_ports' is a BPF_MAP_TYPE_ARRAY, which bpf_redirect_map() does not take
  return bpf_redirect_map(&tx_ports, out, 0);
}

char LICENSE[] SEC("license") = "GPL";
