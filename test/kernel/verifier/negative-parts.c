// Selection would move the constant of each offset into the access, and leave a
// variable part that may be negative.
//
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 5
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 5
// RUN: %bpf-cc -mcpu=v2 %s -DT=__u64 | kernel-run --returns 5
// RUN: %bpf-cc -mcpu=v1 %s -DT=__u16 | kernel-run --returns 5

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#ifndef T
#define T __u32
#endif

T cursor = 8, unused = 3;
char record[256] = {[134] = 5};
__u32 words[256] = {[134] = 5};
struct {
  __u32 key, value, spare;
} pairs[256] = {[126] = {.value = 5}};

static __always_inline T get_length(void) {
  T length = 127 - (unused & 127);
  asm volatile("" : : "r"((__u64)length));
  return length + 2;
}

SEC("tc") int bytes(void *ctx) {
  return (record + (cursor & 63))[get_length()];
}

SEC("tc") int scaled(void *ctx) {
  return (words + (cursor & 63))[get_length()];
}

SEC("tc") int member(void *ctx) { return pairs[get_length()].value; }

SEC("tc") int in_a_sum(void *ctx) {
  return record[(T)(get_length() + (cursor & 63))];
}

SEC("tc") int difference(void *ctx) {
  return record[(T)((cursor & 63) - (unused & 63) + 129)];
}

// The verifier knows nothing of a negated number, or of a negative one that is
// scaled.
SEC("tc") int negated(void *ctx) {
  return (record + 137)[-(long)(unused & 127)];
}

SEC("tc") int negated_on_the_stack(void *ctx) {
  volatile __u32 own[8] = {[4] = 5};
  return (own + 7)[-(long)(unused & 7)];
}

SEC("tc") int in_a_loop(void *ctx) {
  __u32 back = unused & 31, sum = 0;
#pragma clang loop unroll(disable)
  for (__u32 i = 0; i < 4; i++)
    sum += words[136 - back + i];
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
