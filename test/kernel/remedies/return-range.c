// A cgroup program returns 1 if a global flag is set and 0 if not.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 1
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

_Bool allow = 1;

SEC("cgroup_skb/egress")
int prog(struct __sk_buff *skb) {
  if (allow)
    return 1;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
