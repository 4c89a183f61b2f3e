// Allows a debugger to attach only to its descendants or to those who invited it.
// packet: 02000000000102000000000288b5000000000a00000001000000000000000b0000000a000000000000000c0000000b000000000000001400000001000000020000000a0000000c00000002000000140000000c000000010000000c0000001400000002000000140000000c000000030000000c00000000000000020000000a0000000c000000
// returns: 26

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

enum { FORK, INVITE, ATTACH, EXIT };

struct event {
  __u32 kind, pid, other;
};

struct task {
  __u32 parent, invited;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 16384);
  __type(key, __u32);
  __type(value, struct task);
} tasks SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_QUEUE);
  __uint(max_entries, 64);
  __type(value, struct event);
} denials SEC(".maps");

static bool descends(__u32 pid, __u32 ancestor) {
  for (int depth = 0; depth < 32 && pid; depth++) {
    if (pid == ancestor)
      return true;
    struct task *t = bpf_map_lookup_elem(&tasks, &pid);
    if (!t)
      break;
    pid = t->parent;
  }
  return false;
}

static bool may_attach(__u32 tracer, __u32 target) {
  struct task *t = bpf_map_lookup_elem(&tasks, &target);
  return t && (descends(target, tracer) ||
               (t->invited && descends(tracer, t->invited)));
}

SEC("tc")
int ptrace_scope(struct __sk_buff *skb) {
  __u32 verdicts = 1;
  for (int i = 0; i < 24; i++) {
    struct event e;
    struct task *t;
    if (bpf_skb_load_bytes(skb, ETH_HLEN + i * sizeof(e), &e, sizeof(e)))
      break;
    switch (e.kind) {
    case FORK:
      bpf_map_update_elem(&tasks, &e.pid, &(struct task){.parent = e.other},
                          BPF_ANY);
      break;
    case INVITE:
      if ((t = bpf_map_lookup_elem(&tasks, &e.pid)))
        t->invited = e.other;
      break;
    case ATTACH:
      verdicts <<= 1;
      if (may_attach(e.pid, e.other))
        verdicts |= 1;
      else
        bpf_map_push_elem(&denials, &e, BPF_EXIST);
      break;
    case EXIT:
      bpf_map_delete_elem(&tasks, &e.pid);
      break;
    }
  }
  return verdicts;
}

char LICENSE[] SEC("license") = "GPL";
