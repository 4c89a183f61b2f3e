// Builds a key from neighbouring 32-bit fields of a sockops context, with memcpy for the IPv6 address.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct peer {
  __u32 remote, local;
  __u32 remote6[4];
};
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8);
  __type(key, struct peer);
  __type(value, __u32);
} peers SEC(".maps");

SEC("sockops")
int prog(struct bpf_sock_ops *ops) {
  struct peer key __attribute__((aligned(8))) = {.remote = ops->remote_ip4,
                                                 .local = ops->local_ip4};
  __u32 port = ops->local_port;
  if (ops->op != BPF_SOCK_OPS_ACTIVE_ESTABLISHED_CB &&
      ops->op != BPF_SOCK_OPS_PASSIVE_ESTABLISHED_CB)
    return 1;
  __builtin_memcpy(key.remote6, ops->remote_ip6, sizeof(key.remote6));
  bpf_map_update_elem(&peers, &key, &port, BPF_ANY);
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
