// Two constant fields must not become one store, if a callee reads each alone.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// No helper has this number, so a call must be known to be dead.
static long (*const refused)(void) = (void *)0xbad;

struct options {
  __u32 length, flags;
};

static __noinline int use(const struct options *options) {
  bpf_get_prandom_u32();
  return options->flags ? refused() : 1;
}

SEC("tc") int prog(void *ctx) {
  struct options options;
  options.length = 16;
  options.flags = 0;
  return use(&options);
}

char LICENSE[] SEC("license") = "GPL";
