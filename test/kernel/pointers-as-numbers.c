// What is a number in the IR may be a pointer to the verifier.
//
// RUN: %bpf-cc -mcpu=v3 -mllvm -bpf-verify=off %s \
// RUN:   | kernel-run --from 5.18 --returns 0

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile __u64 position = 5;

// The sum becomes an `or`. The last store must stay after the one through it.
SEC("xdp") int stack_address(struct xdp_md *ctx) {
  union {
    __u32 words[2];
    __u64 whole;
  } bytes;
  __u64 at = position & 7;
  bytes.words[0] = 0;
  *(char *)((__u64)&bytes + at) = 0x55;
  bytes.words[1] = 0;
  bpf_xdp_store_bytes(ctx, 0, &bytes, sizeof(bytes));
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  return data + 8 > end ? 1 : data[5];
}

__u32 has_metadata;

SEC("xdp") int packet_addresses(struct xdp_md *ctx) {
  has_metadata = ctx->data_meta != ctx->data;
  return 0;
}

// The address leaves through memory, so the array stays in use.
SEC("xdp") int through_assembly(struct xdp_md *ctx) {
  long numbers[2] = {position, 2};
  long *p;
  asm volatile("" : "=rm"(p) : "0"(numbers));
  char bytes[16];
  bpf_xdp_load_bytes(ctx, 16, bytes, 16);
  return p[0] + bytes[0] - 21;
}

char LICENSE[] SEC("license") = "GPL";
