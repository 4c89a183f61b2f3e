// An island for a far jump goes behind a block that ends with a jump already.
// A second one there could not be reached.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.12 --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define X4(code) code code code code
#define X1024(code) X4(X4(X4(X4(X4(code)))))

volatile unsigned long flags = 4, skips, seen;

SEC("xdp") int prog(void *ctx) {
  volatile long busy = 0;
  if (!skips) {
    X1024(X4(busy = 1; busy = 1;))
    X1024(if (!(flags & 4)) goto out; busy = 3;)
    busy = 4;
  out:
    X1024(X4(X4(busy = 1;) busy = 1; busy = 1;))
  }
  seen = 7;
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
