// Looks for one run-time string in another with the usual two nested loops.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 17
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char path[256] = "/var/lib/service/cache/index.db";
char wanted[32] = "cache";

SEC("xdp")
int prog(struct xdp_md *ctx) {
  for (int i = 0; i < sizeof(path) && path[i]; i++) {
    int j;
    for (j = 0; j < sizeof(wanted) && wanted[j]; j++)
      if (i + j >= sizeof(path) || path[i + j] != wanted[j])
        break;
    if (j == sizeof(wanted) || !wanted[j])
      return i;
  }
  return 999;
}

char LICENSE[] SEC("license") = "GPL";
