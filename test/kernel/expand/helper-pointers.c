// A pointer may be to a helper or to a function of the program's, wherever it
// has been kept. Each program returns 1 if the helper was called.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 1
// RUN: %bpf-cc -mcpu=v2 -O0 %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

typedef __u64 (*clock)(void);
static __u64 frozen(void) { return 0; }
int one = 1;

SEC("xdp") int local_array(struct xdp_md *ctx) {
  clock clocks[2] = {frozen, bpf_ktime_get_ns};
  return clocks[one & 1]() != 0;
}

struct source {
  clock now;
} source = {frozen};

SEC("xdp") int member_of_global(struct xdp_md *ctx) {
  if (one)
    source.now = bpf_ktime_get_ns;
  asm volatile("" ::: "memory");
  return source.now() != 0;
}

static __noinline __u64 ask(struct source source) { return source.now(); }

SEC("xdp") int struct_by_value(struct xdp_md *ctx) {
  return !ask((struct source){frozen}) &&
         ask((struct source){bpf_ktime_get_ns});
}

unsigned long numbers[2] = {0, BPF_FUNC_ktime_get_ns};

SEC("xdp") int kept_as_integer(struct xdp_md *ctx) {
  numbers[0] = (unsigned long)frozen;
  return ((clock)numbers[one & 1])() != 0;
}

char LICENSE[] SEC("license") = "GPL";
