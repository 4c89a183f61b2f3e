// Records a high-water mark with an atomic maximum.
// RUN: not %bpf-cc -mcpu=v3 %s 2>&1 >/dev/null | FileCheck %s
// CHECK: atomic-fetch-max.c:[[#]]:[[#]]: error: {{.*(atomic)}}
// CHECK-NOT: error:

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 peak = 10;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 64 > end)
    return 0;
  __u64 old = __atomic_fetch_max(&peak, (__u64)data[33], __ATOMIC_RELAXED);
  return old * 100 + peak;
}

char LICENSE[] SEC("license") = "GPL";
