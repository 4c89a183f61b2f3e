// The optimizer tests a 16-bit number in one form and uses it in another. Each
// check holds without a second attempt.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off -mcpu=v3 %s | kernel-run --returns 1
// RUN: %bpf-cc -mllvm -bpf-verify=off -mcpu=v2 %s | kernel-run --returns 1
// RUN: clang --target=bpf -O2 -mcpu=v3 -S -o - %s | FileCheck %s

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

char bytes[200] = {[5] = 1}, copy[200], name[] = "name";
int word = 0x70005;
__u16 half = 5;
long total;

SEC("tc") int signed_short(void *ctx) {
  short n = word;
  if (n < 0 || n > 199)
    return 0;
  return bytes[n];
}

SEC("tc") int replaced(void *ctx) {
  __u16 n = word;
  if (n > 199) {
    total = n;
    n = 0;
  }
  return bytes[n];
}

// CHECK-LABEL: needs_no_mask:
// CHECK-NOT:   &=
// CHECK:       .Lfunc_end
SEC("tc") int needs_no_mask(void *ctx) {
  __u32 n = half;
  if (n < 1 || n > 199)
    return 0;
  bpf_probe_read_kernel(copy, n, bytes);
  total += n;
  return bytes[n];
}

#if __BPF_CPU_VERSION__ >= 3
// CHECK-LABEL: sign_of_a_result:
// CHECK:       call 115
// CHECK-NOT:   <<=
// CHECK:       if w0 s{{<|>=}} 0
SEC("tc") int sign_of_a_result(void *ctx) {
  int n = bpf_probe_read_kernel_str(copy, 100, name);
  if (n < 0)
    return 0;
  total += n;
  return bytes[n];
}
#endif
