// One instruction cannot load from two kinds of pointer, or from two places in
// the context. No second attempt may hide that here.
//
// RUN: %bpf-cc -mcpu=v3 -mllvm -bpf-verify=off %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_XSKMAP);
  __uint(max_entries, 4);
  __type(key, int);
  __type(value, int);
} sockets SEC(".maps"), others SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 4);
  __type(key, int);
  __type(value, int);
} numbers SEC(".maps");

__u64 result, when;
volatile int which = 1;

// Both fields are at offset 8.
SEC("tc") int two_views(struct __sk_buff *skb) {
  struct bpf_sock *sk = skb->sk;
  __u32 value = 0;
  if (!sk)
    return 0;
  if (skb->len == 3) {
    value = bpf_ktime_get_ns() >> 3;
  } else if (skb->mark) {
    struct bpf_sock *full = bpf_sk_fullsock(sk);
    if (full)
      value = full->type;
  } else {
    struct bpf_tcp_sock *tcp = bpf_tcp_sock(sk);
    when = bpf_ktime_get_ns();
    if (tcp)
      value = tcp->rtt_min;
  }
  result = value;
  return 0;
}

SEC("xdp") int two_maps(struct xdp_md *ctx) {
  __u32 key = 0, value = 0;
  if (ctx->ingress_ifindex == 9) {
    value = bpf_ktime_get_ns() >> 3;
  } else if (ctx->ingress_ifindex) {
    struct bpf_xdp_sock *socket =
        bpf_map_lookup_elem(which ? &sockets : &others, &key);
    if (socket)
      value = socket->queue_id;
  } else {
    __u32 *number = bpf_map_lookup_elem(&numbers, &key);
    when = bpf_ktime_get_ns();
    if (number)
      value = *number;
  }
  result = value;
  return XDP_PASS;
}

SEC("tc") int two_fields(struct __sk_buff *skb) {
  int first = which;
  __u32 length = skb->len, mark = skb->mark;
  return first ? length : mark;
}

__u32 high = 1, low = 2;

SEC("tc") int nested_choice(struct __sk_buff *skb) {
  int first = which, second = which;
  __u32 length = skb->len, one = high, other = low;
  __u32 inner = second ? one : other;
  return first ? length : inner;
}
