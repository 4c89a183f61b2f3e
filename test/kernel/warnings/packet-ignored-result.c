// The parser's failure is only logged, and the header is read anyway.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <bpf/bpf_helpers.h>

static __always_inline int parse_eth(void *pos, void *end,
                                     struct ethhdr **out) {
  *out = pos;
  return pos + sizeof(**out) > end ? -1 : 0;
}

SEC("xdp")
int no_multicast(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth;

  if (parse_eth(data, data_end, &eth) < 0)
    bpf_printk("runt frame");
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'eth' may point past the end of the packet: a read of 1 byte needs 1 checked, and 0 are
  return eth->h_dest[0] & 1 ? XDP_DROP : XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
