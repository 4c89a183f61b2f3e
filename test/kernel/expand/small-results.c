// Clang 23 returns a struct of up to 16 bytes as integers, which hide the
// pointers in it. Each program returns 1 if its result is right.
//
// RUN: %bpf-cc %s | kernel-run --returns 1
// RUN: %bpf-cc -O0 %s | kernel-run --returns 1
//
// Two words are recognised without a remedy.
// RUN: %bpf-cc -mllvm -bpf-verify=off %s \
// RUN:   | kernel-run --returns 1 --program into_stack

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct span {
  const __u8 *start;
  long length;
};
struct cursor {
  const __u8 *at;
};
struct division {
  long quotient, remainder;
};

volatile long seventeen = 17;

static __noinline struct span skip(struct span whole, long count) {
  return (struct span){whole.start + count, whole.length - count};
}

static __noinline struct cursor advance(struct cursor from) {
  return (struct cursor){from.at + 1};
}

static __noinline struct division divide(unsigned long a, unsigned long b) {
  return (struct division){a / b, a % b};
}

SEC("xdp") int into_stack(struct xdp_md *ctx) {
  __u8 bytes[8] = {1, 2, seventeen, 4};
  struct span rest = skip(skip((struct span){bytes, 8}, 1), 1);
  return *rest.start == 17 && rest.length == 6;
}

SEC("xdp") int one_pointer(struct xdp_md *ctx) {
  __u8 bytes[8] = {1, 2, seventeen, 4};
  return *advance(advance((struct cursor){bytes})).at == 17;
}

SEC("xdp") int into_packet(struct xdp_md *ctx) {
  const __u8 *data = (__u8 *)(long)ctx->data;
  if (data + 8 > (__u8 *)(long)ctx->data_end)
    return 0;
  return *skip((struct span){data, 8}, 5).start == 5;
}

SEC("xdp") int numbers(struct xdp_md *ctx) {
  struct division result = divide(seventeen, seventeen - 12);
  return result.quotient == 3 && result.remainder == 2;
}
