// Passes a waiter's priority along the chain of lock owners to find inversions.
// packet: 02000000000102000000000288b5000a01006400000000140200c80000000114020064000000015a0300c8000000020a01006400000001320400c8000000
// returns: 770

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum { ACQUIRE, BLOCK, RELEASE };

struct event {
  __u8 kind, priority;
  __u16 tid;
  __u32 lock;
};

struct thread {
  __u32 blocked_on;
  __u8 base, effective;
};

struct batch {
  struct __sk_buff *skb;
  __u32 boosts, longest;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, __u32);
} owners SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct thread);
} threads SEC(".maps");

static void boost(struct batch *b, __u32 lock, __u8 priority) {
  for (__u32 depth = 1; lock && depth <= 16; depth++) {
    __u32 *owner = bpf_map_lookup_elem(&owners, &lock);
    struct thread *t = owner ? bpf_map_lookup_elem(&threads, owner) : NULL;
    if (!t || t->effective >= priority)
      return;
    t->effective = priority;
    b->boosts++;
    if (depth > b->longest)
      b->longest = depth;
    lock = t->blocked_on;
  }
}

static int step(__u32 index, struct batch *b) {
  struct event e;
  if (bpf_skb_load_bytes(b->skb, ETH_HLEN + index * sizeof(e), &e, sizeof(e)))
    return 1;
  __u32 tid = e.tid;
  struct thread fresh = {0, e.priority, e.priority};
  bpf_map_update_elem(&threads, &tid, &fresh, BPF_NOEXIST);
  struct thread *t = bpf_map_lookup_elem(&threads, &tid);
  if (!t)
    return 1;
  switch (e.kind) {
  case ACQUIRE:
    t->blocked_on = 0;
    bpf_map_update_elem(&owners, &e.lock, &tid, BPF_ANY);
    break;
  case BLOCK:
    t->blocked_on = e.lock;
    boost(b, e.lock, t->effective);
    break;
  case RELEASE:
    t->effective = t->base;
    bpf_map_delete_elem(&owners, &e.lock);
    break;
  }
  return 0;
}

SEC("tc")
int priority_inversion(struct __sk_buff *skb) {
  struct batch b = {skb};
  bpf_loop(64, step, &b, 0);
  return b.boosts << 8 | b.longest;
}

char LICENSE[] SEC("license") = "GPL";
