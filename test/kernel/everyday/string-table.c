// Reads a character through a constant array of string pointers.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 79

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static const char *const methods[] = {"GET", "PUT", "POST", "HEAD"};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  return methods[data[6] & 3][1];
}

char LICENSE[] SEC("license") = "GPL";
