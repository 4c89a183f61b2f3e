// An alignment that only the verifier believes in says nothing of overlap.
//
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --returns 34
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 34

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct tagged {
  __u8 tag, padding[3];
  __u32 value;
};
volatile unsigned position = 4;

// The verifier takes `data + 2` to be aligned, and the type `entry`.
SEC("xdp") int two_alignments(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  struct tagged *entry = (void *)(data + (position & 12));
  if (data + 32 > end || (__u8 *)(entry + 1) > end)
    return 0;
  __builtin_memset(data + 2, 34, 3);
  int tag = entry->tag;
  __builtin_memset(data + 2, 0, 3);
  return tag;
}
