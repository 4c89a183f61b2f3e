// Rounds that have become calls hand on numbers and variables, and leave by
// each of their exits, as the unrolled loop does.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 28836445
// RUN: %bpf-cc -mcpu=v3 -Oz -mllvm -bpf-verify=off %s -o %t.o
// RUN: kernel-run %t.o --returns 28836445
// RUN: llvm-objdump -t %t.o | FileCheck %s

// CHECK: scan.round

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char licence[] SEC("license") = "GPL";
__u8 text[3][12] = {"ab,cd,ef,gh.", "ab,cd;ef", "a,b,c!"};
__u8 copy[12];

static __noinline int scan(const __u8 *from) {
  __u32 hash = 0, commas = 0;
  __u8 last;
  _Pragma("unroll") for (int i = 0; i < 12; i++) {
    __u8 byte = 0;
    bpf_probe_read_kernel(&byte, 1, from + i);
    if (byte == ';')
      break;
    if (byte == '!')
      return -i;
    bpf_probe_read_kernel(&last, 1, from + i);
    if (byte == ',') {
      commas++;
      continue;
    }
    copy[i] = byte;
    hash = (hash * 31 + byte) % 1009;
    hash ^= hash >> 3 ^ (hash & 5) << 2;
  }
  return hash * 10000 + commas * 1000 + last;
}

SEC("tc") int scans(void) {
  return scan(text[0]) + 3 * scan(text[1]) + scan(text[2]) + copy[10];
}
