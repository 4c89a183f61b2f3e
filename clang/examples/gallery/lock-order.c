// Notices when threads take the same two locks in opposite orders.
// packet: 02000000000102000000000288b50100000003000100010000000500010001000000090001000100000005000000010000000900000001000000030000000200000009000100020000000300010002000000030000000200000009000000
// returns: 2561
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define CLASSES 64
#define MAX_DEPTH 8

struct operation {
  __u32 thread;
  __u16 lock, acquire;
};

struct held {
  __u32 depth;
  __u16 locks[MAX_DEPTH];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct held);
} threads SEC(".maps");

// Bit b of taken_after[a] says that b was taken while a was held.
__u64 taken_after[CLASSES];

static int acquire(struct held *h, __u16 lock) {
  int inversions = 0;
  if (h->depth >= MAX_DEPTH)
    return 0;
  for (__u32 i = 0; i < h->depth; i++) {
    __u16 outer = h->locks[i];
    if (taken_after[lock] >> outer & 1)
      inversions++;
    taken_after[outer] |= 1ULL << lock;
  }
  h->locks[h->depth++] = lock;
  return inversions;
}

static void release(struct held *h, __u16 lock) {
  for (int i = h->depth - 1; i >= 0; i--)
    if (h->locks[i] == lock) {
      h->depth--;
      for (; i < h->depth; i++)
        h->locks[i] = h->locks[i + 1];
      return;
    }
}

SEC("tc")
int lock_order(struct __sk_buff *skb) {
  int inversions = 0, n;
  for (n = 0; n < 24; n++) {
    struct operation op;
    if (bpf_skb_load_bytes(skb, ETH_HLEN + n * sizeof(op), &op, sizeof(op)))
      break;
    if (op.lock >= CLASSES)
      return 1;
    struct held empty = {};
    bpf_map_update_elem(&threads, &op.thread, &empty, BPF_NOEXIST);
    struct held *h = bpf_map_lookup_elem(&threads, &op.thread);
    if (!h)
      return 2;
    if (op.acquire)
      inversions += acquire(h, op.lock);
    else
      release(h, op.lock);
    if (!h->depth)
      bpf_map_delete_elem(&threads, &op.thread);
  }
  return n << 8 | inversions;
}

char LICENSE[] SEC("license") = "GPL";
