// Checks used + 2 + len against the size, and then indexes with used.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 5
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __u32 used;
  __u8 body[60];
} record = {7};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 8 > end)
    return 0;
  __u8 len = data[5];
  if (record.used + 2ul + len > sizeof record.body)
    return 0;
  record.body[record.used] = 1;
  record.body[record.used + 1] = len;
  return record.body[8];
}

char LICENSE[] SEC("license") = "GPL";
