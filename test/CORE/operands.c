// Loaders patch arithmetic, accesses and moves, but no jump. Here the kernel's
// `protocol` is at offset 9 and one byte long, and it has no field `missing`.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 1
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_core_read.h>

struct iphdr {
  __u16 missing;
  __u32 protocol;
} __attribute__((preserve_access_index));

#define FIELD(name) ((struct iphdr *)0)->name
#define OFFSET(name) __builtin_preserve_field_info(FIELD(name), 0)

__u32 one = 1, nine = 9, seen;

static int succeed(void) {
  seen = bpf_get_prandom_u32();
  return 1;
}

SEC("tc") int as_a_mask(void *ctx) {
  return one & bpf_core_field_exists(FIELD(protocol)) ? succeed() : 0;
}

SEC("tc") int as_an_empty_mask(void *ctx) {
  return one & bpf_core_field_exists(FIELD(missing)) ? 0 : succeed();
}

SEC("tc") int masked(void *ctx) { return OFFSET(protocol) & 8 ? succeed() : 0; }

SEC("tc") int compared(void *ctx) {
  return nine == OFFSET(protocol) ? succeed() : 0;
}

SEC("tc") int stored(void *ctx) {
  volatile __u32 size = bpf_core_field_size(FIELD(protocol));
  return size;
}

// The offset of a field that does not exist is poisoned.
SEC("tc") int chosen_first(void *ctx) {
  __u32 offset = OFFSET(missing);
  return bpf_core_field_exists(FIELD(missing)) ? offset : one;
}

SEC("tc") int chosen_after_arithmetic(void *ctx) {
  __u32 result = (nine + OFFSET(missing)) * 3;
  if (!bpf_core_field_exists(FIELD(missing)))
    result = succeed();
  return result;
}

const volatile _Bool enabled = 0;
__u8 header[20];

SEC("tc") int hoisted_from_a_loop(void *ctx) {
  __u32 sum = 1;
#pragma clang loop unroll(disable)
  for (int i = 0; i < 4; i++)
    if (enabled)
      sum = sum * 31 + (long)&((struct iphdr *)header)->missing;
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
