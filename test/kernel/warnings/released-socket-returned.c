// A lookup function releases the socket and then returns it.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <bpf/bpf_helpers.h>

static __always_inline struct bpf_sock *find(struct xdp_md *ctx,
                                             struct bpf_sock_tuple *t) {
  struct bpf_sock *sk =
      bpf_sk_lookup_udp(ctx, t, sizeof(t->ipv4), BPF_F_CURRENT_NETNS, 0);

  if (sk)
    bpf_sk_release(sk);
  return sk;
}

SEC("xdp")
int closed_ports(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct bpf_sock_tuple *t = data + ETH_HLEN + 12;
  struct bpf_sock *sk;

  if ((void *)t + sizeof(t->ipv4) > data_end)
    return XDP_PASS;
  sk = find(ctx, t);
  if (!sk)
    return XDP_DROP;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'sk' is used after it was released
  return sk->src_port < 1024 ? XDP_PASS : XDP_DROP;
}

char LICENSE[] SEC("license") = "GPL";
