// Grants or refuses byte-range locks on files, as advisory locking does.
// packet: 02000000000102000000000288b5070000000100010000000000630000000700000002000100320000009500000007000000030002007800000082000000070000000200000000000000e70300000700000003000200780000008200000007000000010002005a0000007d00000008000000010002000000000009000000
// returns: 91

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_LOCKS 12
enum mode { UNLOCK, SHARED, EXCLUSIVE };

struct lock {
  __u16 owner;
  __u8 mode;
  __u32 first, last;
};

struct request {
  __u32 inode;
  struct lock lock;
};

struct file {
  __u32 count;
  struct lock locks[MAX_LOCKS];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct file);
} files SEC(".maps");

static const struct file unlocked;

static bool apply(struct file *f, const struct lock *want) {
  if (f->count > MAX_LOCKS)
    return false;
  if (want->mode == UNLOCK) {
    __u32 kept = 0;
    for (__u32 i = 0; i < f->count; i++) {
      struct lock *l = &f->locks[i];
      if (l->owner != want->owner || l->first < want->first ||
          l->last > want->last)
        f->locks[kept++] = *l;
    }
    f->count = kept;
    return true;
  }
  for (struct lock *l = f->locks; l < f->locks + f->count; l++)
    if (l->owner != want->owner && l->first <= want->last &&
        want->first <= l->last &&
        (l->mode == EXCLUSIVE || want->mode == EXCLUSIVE))
      return false;
  if (f->count == MAX_LOCKS)
    return false;
  f->locks[f->count++] = *want;
  return true;
}

SEC("xdp")
int file_locks(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct request *r = data + ETH_HLEN;
  __u32 granted = 0;
  for (int i = 0; i < 24 && (void *)(r + 1) <= data_end; i++, r++) {
    __u32 inode = r->inode;
    bpf_map_update_elem(&files, &inode, &unlocked, BPF_NOEXIST);
    struct file *f = bpf_map_lookup_elem(&files, &inode);
    if (!f)
      continue;
    granted |= apply(f, &r->lock) << i;
    if (!f->count)
      bpf_map_delete_elem(&files, &inode);
  }
  return granted;
}

char LICENSE[] SEC("license") = "GPL";
