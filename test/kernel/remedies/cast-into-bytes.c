// A guard may not round an offset to the alignment that a cast claims.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 1027

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp") int program(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  if (data + 32 > end)
    return 0;
  __u8 bytes[32] __attribute__((aligned(8)));
  __builtin_memcpy(bytes, data, 32);
  __u16 *field = (__u16 *)(bytes + (data[3] & 15));
  return *field;
}

char LICENSE[] SEC("license") = "GPL";
