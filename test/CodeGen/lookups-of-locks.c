// The verifier tells locks apart by their lookups, so those stay apart.
//
// RUN: clang --target=bpf -O2 -g -S -o - %s -mllvm -bpf-verify=off | FileCheck %s

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

struct guarded {
  struct bpf_spin_lock lock;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, struct guarded);
} locks SEC(".maps");

// CHECK-COUNT-2: call 1{{$}}
SEC("tc") int mismatch(void *ctx) {
  int zero = 0;
  struct guarded *first = bpf_map_lookup_elem(&locks, &zero);
  if (!first)
    return 0;
  struct guarded *second = bpf_map_lookup_elem(&locks, &zero);
  if (!second)
    return 0;
  bpf_spin_lock(&first->lock);
  bpf_spin_unlock(&second->lock);
  return 0;
}
