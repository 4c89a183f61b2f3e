// What is shared for size must not add a frame to a recorded stack, a call under
// a lock, or a sum that serves an arena and other memory. Each program returns 2.
//
// RUN: %bpf-cc -mcpu=v3 -Os -mllvm -bpf-verify=off %s \
// RUN:   | kernel-run --from 6.1 --returns 2
// RUN: %bpf-cc -mcpu=v3 -Os -mllvm -bpf-verify=off -DARENA %s \
// RUN:   | kernel-run --from 6.9 --libbpf current --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char licence[] SEC("license") = "GPL";
__u64 noise;

#define STIR(by) noise = (noise + noise * noise * (by)) ^ noise >> (by)
#define WORK() STIR(3), STIR(5), STIR(7), STIR(9), STIR(11), STIR(13)

#ifdef ARENA
enum { MAP_TYPE_ARENA = 33 };

struct {
  __uint(type, MAP_TYPE_ARENA);
  __uint(map_flags, BPF_F_MMAPABLE);
  __uint(max_entries, 4);
} arena SEC(".maps");
char __attribute__((address_space(1))) pool[256];
char plain[256];

static __always_inline char *choose_bucket(char *table) {
  WORK();
  return table + (noise & 31) * 8;
}

SEC("syscall") int mixes_sums(void *ctx) {
  *choose_bucket((char *)pool) = 1;
  *choose_bucket((char *)pool) = 2;
  char *p = choose_bucket(plain), *q = choose_bucket(plain);
  barrier_var(p);
  barrier_var(q);
  return (p >= plain && p < plain + 256) + (q >= plain && q < plain + 256);
}
#else
__u64 frames[64];

static __always_inline long count_frames(void *ctx) {
  WORK();
  return bpf_get_stack(ctx, frames, sizeof frames, 0) / 8;
}

SEC("syscall") int records_stack(void *ctx) {
  long direct = bpf_get_stack(ctx, frames, sizeof frames, 0) / 8;
  return 2 + count_frames(ctx) + count_frames(ctx) - 2 * direct;
}

struct guarded {
  struct bpf_spin_lock lock;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 2);
  __type(key, __u32);
  __type(value, struct guarded);
} locks SEC(".maps");

static __always_inline void work(void) { WORK(); }

static long step(__u32 round, void *unused) {
  struct guarded *entry = bpf_map_lookup_elem(&locks, &round);
  if (!entry)
    return 1;
  bpf_spin_lock(&entry->lock);
  work(), work(), work();
  bpf_spin_unlock(&entry->lock);
  return 0;
}

SEC("xdp") int locks_in_callback(void *ctx) { return bpf_loop(2, step, 0, 0); }
#endif
