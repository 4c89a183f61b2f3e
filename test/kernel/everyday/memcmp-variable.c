// Compares a prefix of checked variable length.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 4

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char prefix[16] = "/etc/", file[16] = "/etc/hosts";

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 n = data[5];
  if (n > 16)
    return 1;
  return __builtin_memcmp(prefix, file, n) ? 3 : 4;
}

char LICENSE[] SEC("license") = "GPL";
