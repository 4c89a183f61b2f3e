// Reads the value of an option whose whole length was checked, through a cursor in a struct.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 19
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct cursor {
  __u8 *pos, *end;
};

static __noinline int option(struct cursor *c, __u32 len) {
  __u8 *value = c->pos, *end = c->end;
  if (value + len > end || len < 4)
    return 0;
  c->pos += len;
  return value[3];
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  struct cursor c = {data + 16, end};
  return option(&c, data[8]);
}

char LICENSE[] SEC("license") = "GPL";
