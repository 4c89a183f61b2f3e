// A packet that is too short for one check may pass another. The packet has 64
// bytes.
//
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --returns 34
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 34

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// The verifier remembers that `data + 100` is past the end, and would take the
// same of a pointer that is made from it.
SEC("xdp") int falls_back(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  if (data + 100 <= end)
    return data[99];
  if (data + 34 <= end)
    return data[33] + 1;
  return 0;
}

__u64 trailer = 84, passed;

// The second sum wraps, so its check does not imply the first.
SEC("xdp") int of_lengths(struct xdp_md *ctx) {
  __u64 length = (__u64)ctx->data_end - ctx->data, offset = length - trailer;
  if (offset + 14 > length)
    return 34;
  if (ctx->ingress_ifindex != 1)
    return 34;
  if (offset + 34 > length)
    return 34;
  passed = 1;
  return 0;
}

volatile __u64 claimed = 70;

// The source itself steps back.
SEC("xdp") int steps_back(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  __u64 length = claimed;
  if (length < 36 || length > 99)
    return 1;
  __u8 *last = data + length;
  if (last <= end)
    return 2;
  return last - 35 > end ? 0 : last[-36];
}

// The first check covers the access, for which the compiler adds another.
SEC("xdp") int within_first_check(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  __u64 length = claimed;
  if (data + 60 > end || length < 36 || length > 75)
    return 1;
  __u8 *last = data + length;
  return last > end ? last[-36] : 2;
}

#define FIND_LAST()                                                            \
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;    \
  __u64 length = claimed;                                                      \
  if (length < 36 || length > 99)                                              \
    return 1;                                                                  \
  __u8 *last = data + length

SEC("xdp") int checked_as_number(struct xdp_md *ctx) {
  FIND_LAST();
  if ((__u64)last <= ctx->data_end)
    return 2;
  return last - 35 > end ? 0 : last[-36];
}

struct cursor {
  __u8 *next, *end;
};

static __noinline int retreat(struct cursor *c) {
  __u8 *p = c->next - 35;
  return p > c->end ? 0 : p[-1];
}

SEC("xdp") int steps_back_in_callee(struct xdp_md *ctx) {
  FIND_LAST();
  if (last <= end)
    return 2;
  return retreat(&(struct cursor){last, end});
}

const volatile long back = 35, lenient = 1;

SEC("xdp") int check_chooses(struct xdp_md *ctx) {
  FIND_LAST();
  long first = lenient, step = back;
  if ((last > end ? first : step) != 1)
    return 2;
  return last - step > end ? 0 : 34;
}

const volatile long header = 40, adjustment = -20;

// The second check is not of the packet's end, and implies nothing.
SEC("xdp") int negative_setting(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  if (data + header > end)
    return 1;
  __u8 *first = data + (ctx->rx_queue_index & 7),
       *limit = data + (data[20] & 31);
  asm volatile("" : "+r"(limit));
  return first + (adjustment + 32) > limit ? 2 : data[30] + 4;
}
