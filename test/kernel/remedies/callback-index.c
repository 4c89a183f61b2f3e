// A bpf_loop callback indexes a table with its index, and the loop count is the table's size.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 2
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u16 ports[32] = {80, 443, 53, 8080};
struct search {
  __u16 port;
  int at;
};

static int match(__u32 i, struct search *s) {
  if (ports[i] != s->port)
    return 0;
  s->at = i;
  return 1;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  struct search s = {.port = 53, .at = 99};
  bpf_loop(32, match, &s, 0);
  return s.at;
}

char LICENSE[] SEC("license") = "GPL";
