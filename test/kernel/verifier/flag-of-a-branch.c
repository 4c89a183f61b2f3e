// The optimizer makes the flag of a loop the very condition that sets it. If
// that is tested twice, the verifier's walk needs callbacks, which 5.10 lacks.
//
// RUN: %bpf-cc %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 lim[3] = {4096, 1 << 20, 1 << 26};

SEC("cgroup/sysctl") int guard(struct bpf_sysctl *ctx) {
  char v[64] = {};
  int r = bpf_sysctl_get_new_value(ctx, v, 64), k = 0;
  if (r < 0 || r >= 64)
    return 0;
  __u64 x[3] = {}, cur = 0;
  _Bool in = 0;
  for (int i = 0; i < 32 && i < r; i++) {
    char ch = v[i];
    if (ch >= '0' && ch <= '9') {
      cur = cur * 10 + ch - '0';
      in = 1;
    } else if (ch == ' ' || ch == '\t' || ch == '\n') {
      if (in) {
        if (k == 0)
          x[0] = cur;
        else if (k == 1)
          x[1] = cur;
        else
          x[2] = cur;
        if (++k == 3)
          break;
      }
      cur = 0;
      in = 0;
    } else
      return 0;
  }
  for (int i = 0; i < 3; i++)
    if (x[i] > lim[i])
      return 0;
  return x[0] < x[1] && x[1] < x[2];
}

char LICENSE[] SEC("license") = "GPL";
