// Matches a name against a pattern with *, backtracking.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 5
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char pat[16] = "*.com", name[32] = "www.example.com";

SEC("xdp")
int prog(struct xdp_md *ctx) {
  unsigned long p = 0, i = 0, star = 0, mark = 0;
  while (i < 32 && name[i]) {
    if (p < 16 && pat[p] == name[i])
      p++, i++;
    else if (p < 16 && pat[p] == '*')
      star = ++p, mark = i;
    else if (star)
      p = star, i = ++mark;
    else
      return 0;
  }
  return p;
}

char LICENSE[] SEC("license") = "GPL";
