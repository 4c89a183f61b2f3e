// The verifier takes any loop around a call of bpf_loop() for one that ends. So
// the inner loops may become callbacks only if the outer one does end.
//
// RUN: %bpf-cc -DSLACK=0 %s | kernel-run --from 6.1 --returns 7
// RUN: %bpf-cc -DSLACK=1 %s | kernel-run --kernel 6.12 --rejected .
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char setting[256] = "a b; c d";

SEC("tc") int find(void *ctx) {
  char text[200];
  if (bpf_probe_read_kernel_str(text, sizeof text, setting) < 0)
    return 0;
  for (char *p = text; *p || SLACK;) {
    p += __builtin_strspn(p, " ;");
    if (*p == 'd')
      return p - text;
    p += __builtin_strcspn(p, " ;");
  }
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
