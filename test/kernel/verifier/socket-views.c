// To the verifier each view of a socket is a kind of its own, and needs its own
// access.
//
// RUN: %bpf-cc -Werror %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc") int full_or_common(struct __sk_buff *skb) {
  struct bpf_sock *sk = skb->sk;
  if (!sk)
    return 0;
  struct bpf_sock *full = bpf_sk_fullsock(sk);
  if (full)
    return full->family;
  return sk->family;
}

SEC("tc") int tcp_or_udp(struct __sk_buff *skb) {
  struct bpf_sock_tuple tuple = {};
  struct bpf_sock *sk = skb->mark ? bpf_skc_lookup_tcp(skb, &tuple, 12, -1, 0)
                                  : bpf_sk_lookup_udp(skb, &tuple, 12, -1, 0);
  if (!sk)
    return 0;
  int state = sk->state;
  bpf_sk_release(sk);
  return state;
}

char LICENSE[] SEC("license") = "GPL";
