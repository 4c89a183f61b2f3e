// A security hook's result keeps the range that the verifier knows.
//
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --from 6.12
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.12
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.12

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__noinline int policy(int x) { return bpf_get_prandom_u32() + x; }

SEC("lsm/file_open") int clamped(void *ctx) {
  int result = policy(1);
  if (result < -4095 || result > 0)
    return 0;
  return result;
}

SEC("lsm/file_open") int passed_on(__u64 *arguments) {
  int earlier = arguments[1];
  if (earlier & 1)
    bpf_printk("odd");
  return earlier;
}

SEC("lsm/file_open") int after_others(__u64 *arguments) {
  int earlier = arguments[1];
  if (earlier)
    return earlier;
  return bpf_get_prandom_u32() == 5 ? -13 : 0;
}

char LICENSE[] SEC("license") = "GPL";
