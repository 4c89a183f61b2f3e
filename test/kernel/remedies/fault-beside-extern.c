// A remedy may lead the walk to another file's function first. That cures nothing.
//
// RUN: not %bpf-cc -mllvm -bpf-verify=error %s 2>&1 | FileCheck %s

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

extern int redirect(int queue);

SEC("xdp") int choose(struct xdp_md *ctx) {
  for (int i = 0; i < ctx->rx_queue_index && i < 4; i++)
    if (bpf_get_prandom_u32() == i)
      return redirect(i);
  char *data = (char *)(long)ctx->data;
  if (data + 4 > (char *)(long)ctx->data_end)
    return 0;
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}past the end of the packet
  return data[8];
}
