// The verifier must know the quotient of a setting, and it must be right.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --returns 1
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --returns 1
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.12 --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// No helper has this number, so a call must be known to be dead.
static long (*const refused)(void) = (void *)0xbad;

const volatile __u32 bytes = 240, most = -1;
const volatile int least = -0x7fffffff - 1, greatest = 0x7fffffff, small = -21;
const volatile __u8 byte = 255;
const volatile long wide = -(1L << 40) - 3;
long table[10];

#define KNOWN(setting, operation, value)                                       \
  if ((setting operation) != ((value)operation))                               \
  refused()

SEC("tc") int exact(void *ctx) {
  KNOWN(most, / 3, -1U);
  KNOWN(most, / 7, -1U);
  KNOWN(most, / 14, -1U);
  KNOWN(most, % 1000, -1U);
  KNOWN(most, / 10 % 10, -1U);
  KNOWN(byte, % 7, 255);
  KNOWN(least, % 7, -0x7fffffff - 1);
  KNOWN(greatest, % 7, 0x7fffffff);
  KNOWN(small, % 7, -21);
  KNOWN(small, % 5, -21);
  KNOWN(small, % 4, -21);
  KNOWN(wide, % 32, -(1L << 40) - 3);
  return 1;
}

SEC("tc") int as_limit(void *ctx) {
  for (__u32 i = 0; i < bytes / 24; i++)
    table[i] = bpf_get_prandom_u32() | 1;
  return table[9] & 1;
}

const volatile __u32 wanted[4];

SEC("tc") int counted(void *ctx) {
  int count = 0;
#pragma nounroll
  for (int i = 0; i < 4; i++)
    if (wanted[i])
      count++;
  return count ? refused() : 1;
}

const volatile __u64 period = 12000000;

// The verifier knows no 64-bit quotient, so this remainder needs its clamp.
SEC("tc") int of_unknown(void *ctx) {
  return table[(__u32)(period / 1000000) % 10] == table[2];
}

char LICENSE[] SEC("license") = "GPL";
