// Some contexts declare their pointers to the packet as pointers, like those to
// sockets. Only a socket needs a constant offset.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run
// RUN: %bpf-cc -mcpu=v2 %s -DRELOCATED | kernel-run

#ifdef RELOCATED
#pragma clang attribute push(__attribute__((preserve_access_index)),           \
                             apply_to = record)
#endif
#include <linux/bpf.h>
#ifdef RELOCATED
#pragma clang attribute pop
#endif
#include <bpf/bpf_helpers.h>

__u32 where = 3;

static __always_inline int is_marked(__u8 *data, void *end) {
  __u8 *at = data + (where & 15);
  return at + 1 <= (__u8 *)end && *at == 'x';
}

SEC("sk_msg") int message(struct sk_msg_md *msg) {
  return is_marked(msg->data, msg->data_end);
}

static __noinline int look_into(struct sk_msg_md *msg) {
  return is_marked(msg->data, msg->data_end);
}

SEC("sk_msg") int in_a_callee(struct sk_msg_md *msg) { return look_into(msg); }

SEC("sk_reuseport") int reuseport(struct sk_reuseport_md *md) {
  return is_marked(md->data, md->data_end);
}

SEC("cgroup/setsockopt") int option(struct bpf_sockopt *opt) {
  return is_marked(opt->optval, opt->optval_end);
}

SEC("sockops") int header(struct bpf_sock_ops *ops) {
  return is_marked(ops->skb_data, ops->skb_data_end);
}

#ifndef RELOCATED
SEC("cgroup/setsockopt") int socket(struct bpf_sockopt *opt) {
  struct bpf_sock *sk = opt->sk;
  return sk && sk->dst_ip6[where & 3];
}

SEC("sk_msg") int remainder(struct sk_msg_md *msg) {
  __u8 *at = (__u8 *)msg->data + where % 100;
  return at + 1 <= (__u8 *)msg->data_end && *at == 'x';
}
#endif

char LICENSE[] SEC("license") = "GPL";
