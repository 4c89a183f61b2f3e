// A proof may rest on a comparison of a field's address. The program then loads
// where the field lies as declared, and is refused elsewhere, not stopped.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 11700000
// RUN: %bpf-cc -mcpu=v3 -DMOVED %s \
// RUN:   | kernel-run --from 6.1 --rejected 'unknown#11632413'

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// In the kernel, `saddr` is at offset 12.
struct iphdr___bytes {
#ifndef MOVED
  __u32 before[3];
#endif
  __u32 saddr;
} __attribute__((preserve_access_index));

volatile __u64 skipped = 1;

SEC("xdp") int sums(struct xdp_md *ctx) {
  __u8 *end = (void *)(long)ctx->data_end;
  volatile __u8 *p = (__u8 *)&((struct iphdr___bytes *)(long)ctx->data)->saddr +
                     (skipped & 15);
  if (p + 1 > end)
    return 0;
  int sum = 0;
  for (int i = 0; i < 900000; i++)
    sum += *p;
  return sum;
}
