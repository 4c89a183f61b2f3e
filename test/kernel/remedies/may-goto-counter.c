// Sums a run-time number of entries in a loop that is guarded by may_goto.
//
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.9 --returns 22
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#ifdef __bpf__
#define can_loop                                                               \
  ({                                                                           \
    __label__ out, on;                                                         \
    _Bool go = 1;                                                              \
    asm volatile goto("may_goto %l[out]" :: ::out);                            \
    goto on;                                                                   \
  out:                                                                         \
    go = 0;                                                                    \
  on:                                                                          \
    go;                                                                        \
  })
#else
#define can_loop 1
#endif
__u32 weight[256] = {4, 5, 6, 7}, count = 4;

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 n = count, sum = 0;
  if (n > 256)
    return 0;
  for (__u32 i = 0; i < n && can_loop; i++)
    sum += weight[i];
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
