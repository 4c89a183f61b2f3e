// BTF must give a global function a parameter for each register.
//
// RUN: %bpf-cc -Werror %s | kernel-run --returns 71

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__noinline int add(unsigned __int128 halves, int more) {
  return (halves >> 64) + halves + more;
}

SEC("tc") int program(struct __sk_buff *skb) {
  return add((unsigned __int128)skb->len << 64 | 3, 4);
}

char LICENSE[] SEC("license") = "GPL";
