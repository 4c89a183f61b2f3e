// The program logs with printf, which nothing supplies.
//
// RUN: %warns
// RUN: not kernel-run --kernel 6.12 %t.o
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

int printf(const char *fmt, ...);

SEC("xdp")
int log_runts(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;

  if (data + 60 > data_end) {
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: nothing defines the function 'printf'
    printf("runt on queue %u\n", ctx->rx_queue_index);
    return XDP_DROP;
  }
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
