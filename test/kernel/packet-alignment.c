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

typedef __u8 bytes __attribute__((vector_size(4)));

// Each element of a vector is loaded apart.
SEC("xdp") int vector(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  bytes *word = (bytes *)data + (position & 3);
  if (data + 8 > end || (__u8 *)(word + 1) > end)
    return 0;
  data[2] = 4;
  bytes loaded = *word;
  data[2] = 99;
  loaded = loaded * loaded + loaded;
  return loaded[1] + loaded[2] + loaded[3];
}

// The combiner finds that this changes only half of the word.
SEC("xdp") int rotated(struct xdp_md *ctx) {
  typedef __u16 __attribute__((may_alias)) half;
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  __u32 *word = (__u32 *)data + (position & 3);
  __u8 wanted = position + 30;
  if (data + 8 > end || (__u8 *)(word + 1) > end)
    return 0;
  *(half *)(data + 2) = 77;
  __u32 turned = __builtin_rotateleft32(*word, 16);
  *word = __builtin_rotateleft32((turned & 0xffff0000) | wanted, 16);
  return *(half *)(data + 2);
}
