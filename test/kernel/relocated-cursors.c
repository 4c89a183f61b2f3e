// A pointer into the packet may start at a relocated field. It must stay the
// one that was checked, in a loop and in a round that is shared.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 70
// RUN: %bpf-cc -mcpu=v3 -Os %s | kernel-run --returns 70

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// In the kernel, `saddr` is at offset 12.
struct iphdr___bytes {
  __u32 saddr;
} __attribute__((preserve_access_index));

#define FIND_FIELD()                                                           \
  __u8 *end = (void *)(long)ctx->data_end,                                     \
       *p = (__u8 *)&((struct iphdr___bytes *)(long)ctx->data)->saddr

// Visits bytes 12, 15, 17, 21 and 25.
SEC("xdp") int walks(struct xdp_md *ctx) {
  FIND_FIELD();
  int sum = -20;
#pragma nounroll
  for (int i = 0; i < 5 && p + 2 <= end; i++) {
    sum += *p;
    p += (p[1] & 3) + 2;
  }
  return sum;
}

volatile __u64 skipped = 2;
__u64 noise;

#define STIR(by) noise = (noise + bpf_get_prandom_u32() * (by)) ^ noise >> (by)

// Adds bytes 14 to 21.
SEC("xdp") int unrolled(struct xdp_md *ctx) {
  FIND_FIELD();
  p += skipped & 15;
  if (p + 8 > end)
    return 0;
  int sum = 0;
#pragma unroll
  for (int i = 0; i < 8; i++) {
    STIR(3), STIR(5), STIR(7), STIR(9), STIR(11), STIR(13);
    sum += p[i];
  }
  return sum / 2;
}
