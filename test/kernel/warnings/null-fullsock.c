// The result of bpf_sk_fullsock is used without a null check.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define BLOCKED_MARK 0x42

SEC("cgroup_skb/egress")
int by_mark(struct __sk_buff *skb) {
  struct bpf_sock *sk = skb->sk;

  if (!sk)
    return 1;
  sk = bpf_sk_fullsock(sk);
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'sk' may be null here
  if (sk->mark == BLOCKED_MARK)
    return 0;
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
