// A dense sixteen-way switch, built for the v4 instruction set.
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.6 --returns 315

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 c[16];

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  __u32 v = data[15];
  switch (data[9]) {
  case 0:
    v += c[3];
    break;
  case 1:
    v *= c[1];
    break;
  case 2:
    v ^= 9;
    break;
  case 3:
    v <<= 3;
    break;
  case 4:
    v -= c[7];
    break;
  case 5:
    v |= 64;
    break;
  case 6:
    v = c[v & 15];
    break;
  case 7:
    v >>= 1;
    break;
  case 8:
    v *= v;
    break;
  case 9:
    v = v * 21 + c[2];
    break;
  case 10:
    v &= c[4];
    break;
  case 11:
    v = ~v;
    break;
  case 12:
    v /= 3;
    break;
  case 13:
    v %= 7;
    break;
  case 14:
    c[0] = v;
    break;
  case 15:
    c[5] += v;
    break;
  }
  return v;
}

char LICENSE[] SEC("license") = "GPL";
