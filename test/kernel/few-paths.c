// Everyday loops over bytes take the verifier a few hundred steps.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --kernel 6.12 --returns 7 | FileCheck %s
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --kernel 6.12 --returns 7
// CHECK-COUNT-3: slots, {{[1-6][0-9][0-9]}} verifier instructions

#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

char text[32] = " \t\r\n \t\nself/a.b";
unsigned input = 0xa5c30000, key[2] = {0x6d5a56da, 0x255b0ec2};

SEC("tc") int sticky_flags(void *ctx) {
  bool slash = false, dot = false, percent = false;
  for (int i = 0; i < 32; i++) {
    slash |= text[i] == '/';
    dot |= text[i] == '.';
    percent |= text[i] == '%';
  }
  return slash && dot && !percent ? 7 : 0;
}

SEC("tc") int skip_spaces(void *ctx) {
  int i = 0;
#pragma nounroll
  while (i < 16 && (text[i] == ' ' || text[i] == '\t' || text[i] == '\r' ||
                    text[i] == '\n'))
    i++;
  return i;
}

SEC("tc") int toeplitz(void *ctx) {
  unsigned hash = 0, high = key[0], low = key[1];
#pragma nounroll
  for (int i = 0; i < 32; i++) {
    if (input & 1U << (31 - i))
      hash ^= high;
    high = high << 1 | low >> 31;
    low <<= 1;
  }
  return hash == 0x8e724e70 ? 7 : 0;
}

char LICENSE[] SEC("license") = "GPL";
