// The pointers are reloaded after bpf_xdp_adjust_tail but not checked again.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

SEC("xdp")
int trim(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct iphdr *ip;

  if (data + 128 > data_end)
    return XDP_PASS;
  if (bpf_xdp_adjust_tail(ctx, 128 - (int)(data_end - data)))
    return XDP_DROP;
  ip = (void *)(long)ctx->data + ETH_HLEN;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'ip' may point past the end of the packet: a write of 2 bytes needs 18 checked, and 0 are
  ip->tot_len = bpf_htons(128 - ETH_HLEN);
  return XDP_TX;
}

char LICENSE[] SEC("license") = "GPL";
