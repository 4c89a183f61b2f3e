// One static function stores header offsets in a stack struct, and another adds them to the packet and checks the end.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 59
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct layout {
  __u16 l3, l4;
  __u8 proto;
};

static __noinline int locate(struct xdp_md *ctx, struct layout *l) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 34 > end)
    return -1;
  l->l3 = 14;
  l->l4 = 14 + (data[5] & 15) * 4;
  l->proto = data[23];
  return 0;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  struct layout l;
  if (locate(ctx, &l))
    return 0;
  __u8 *l4 = (__u8 *)(long)ctx->data + l.l4, *end = (__u8 *)(long)ctx->data_end;
  if (l4 + 8 > end)
    return 1;
  return l4[2] + l.proto;
}

char LICENSE[] SEC("license") = "GPL";
