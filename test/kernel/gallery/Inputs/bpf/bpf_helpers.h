// Stands in for libbpf's header, so that a gallery program builds natively.
// native.c implements the helpers.

#ifndef GALLERY_BPF_HELPERS_H
#define GALLERY_BPF_HELPERS_H

#include <linux/bpf.h>
#include <stddef.h>

// native.c finds the program by the name of its section.
#define SEC(name) __attribute__((section(name), used))
#define __uint(name, value) int (*name)[value]
#define __type(name, type) typeof(type) *name
#undef __always_inline
#define __always_inline inline __attribute__((always_inline))
#define __noinline __attribute__((noinline))

// A map is made on first use, from the sizes that its definition encodes.
struct map *getMap(void *Id, int Type, __u32 Max, __u32 KeySize,
                   __u32 ValueSize);
#define MAP_UINT(m, field) (sizeof(*(m)->field) / sizeof(int))
#define KEYLESS_MAP(m, key_size)                                               \
  getMap(m, MAP_UINT(m, type), MAP_UINT(m, max_entries), key_size,             \
         sizeof(*(m)->value))
#define KEYED_MAP(m) KEYLESS_MAP(m, sizeof(*(m)->key))

void *mapLookup(struct map *M, const void *Key);
long mapUpdate(struct map *M, const void *Key, const void *Value, __u64 Flags);
long mapDelete(struct map *M, const void *Key);
long mapPush(struct map *M, const void *Value, __u64 Flags);
long mapPop(struct map *M, void *Value);
long mapForEach(struct map *M, void *Callback, void *Context, __u64 Flags);
#define bpf_map_lookup_elem(m, ...) mapLookup(KEYED_MAP(m), __VA_ARGS__)
#define bpf_map_update_elem(m, ...) mapUpdate(KEYED_MAP(m), __VA_ARGS__)
#define bpf_map_delete_elem(m, ...) mapDelete(KEYED_MAP(m), __VA_ARGS__)
#define bpf_map_push_elem(m, ...) mapPush(KEYLESS_MAP(m, 0), __VA_ARGS__)
#define bpf_map_pop_elem(m, ...) mapPop(KEYLESS_MAP(m, 0), __VA_ARGS__)
#define bpf_for_each_map_elem(m, ...) mapForEach(KEYED_MAP(m), __VA_ARGS__)

void *bpf_ringbuf_reserve(void *Ring, __u64 Size, __u64 Flags);
void bpf_ringbuf_submit(void *Record, __u64 Flags);
void bpf_ringbuf_discard(void *Record, __u64 Flags);
long bpf_ringbuf_output(void *Ring, void *Data, __u64 Size, __u64 Flags);

long bpf_xdp_load_bytes(struct xdp_md *, __u32 Offset, void *To, __u32 Size);
long bpf_xdp_store_bytes(struct xdp_md *, __u32 Offset, void *From, __u32 Size);
__u64 bpf_xdp_get_buff_len(struct xdp_md *);
long bpf_xdp_adjust_head(struct xdp_md *, int Delta);
long bpf_xdp_adjust_tail(struct xdp_md *, int Delta);
long bpf_skb_load_bytes(const void *, __u32 Offset, void *To, __u32 Size);
long bpf_skb_store_bytes(struct __sk_buff *, __u32 Offset, const void *From,
                         __u32 Size, __u64 Flags);
long bpf_skb_pull_data(struct __sk_buff *, __u32 Size);

long bpf_loop(__u32 Count, void *Callback, void *Context, __u64 Flags);
__u64 bpf_ktime_get_ns(void);
__u32 bpf_get_prandom_u32(void);
long bpf_probe_read_kernel(void *To, __u32 Size, const void *From);
long bpf_probe_read_kernel_str(void *To, __u32 Size, const void *From);
long bpf_spin_lock(struct bpf_spin_lock *Lock);
long bpf_spin_unlock(struct bpf_spin_lock *Lock);

#endif
