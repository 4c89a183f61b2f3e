// One program's frame has no room for a callback's record. That is no reason to
// give another the remedy that only newer kernels know.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --program scan --returns 0

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char licence[] SEC("license") = "GPL";
__u8 text[4096];
unsigned length = 100;

SEC("xdp") int scan(void *ctx) {
  unsigned n = length, matches = 0;
  if (n > sizeof text)
    return -1;
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = i; j < n && text[j] == text[j - i]; j++)
      matches += j & 1;
  return matches != 2550;
}

SEC("xdp") int crowded(void *ctx) {
  __u8 copy[488];
  unsigned n = length, matches = 0;
  bpf_probe_read_kernel(copy, sizeof copy, text);
  if (n > 1000)
    return -1;
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = i; j < n && text[j] == copy[(j - i) & 255]; j++)
      matches += j & 1;
  return matches & 3;
}
