// Contexts, helpers and maps for the ordinary programs, and their native twins.

#define xdp_md kernel_xdp_md
#ifndef __bpf__
#define __sk_buff kernel_sk_buff
#endif
#include <linux/bpf.h>
#undef xdp_md
#undef __sk_buff

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define HIDE(x) __asm__ volatile("" : "+r"(x))

// What tracing and syscall programs get.
struct words {
  u64 word[8];
};

struct value {
  u64 total;
  u32 words[62];
  u8 bytes[4096];
};

ARRAY_MAP(values, struct value, 2);
// The loader does not create a map with such a name.
ARRAY_MAP(optional_values, struct value, 2);

struct guarded {
  struct bpf_spin_lock lock;
  u32 counts[16];
};
ARRAY_MAP(guarded_values, struct guarded, 1);

u8 pattern[512] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4};

#ifdef __bpf__
#define RELOCATED __attribute__((preserve_access_index))
#else
#define RELOCATED
#endif

// Parts of types that every kernel has, and a member that none has.
struct udphdr___local {
  u16 source, dest, len, check, absent;
} RELOCATED;
enum bpf_map_type___local { BPF_MAP_TYPE_ARRAY___local = 2 };

#ifdef __bpf__
#define TYPED_PROGRAM(section, type, name) SEC(section) int name(type *ctx)
#define RUN_PROGRAM(section, type, name, skipped)                              \
  TYPED_PROGRAM(section, type, name)

#define FIELD(name, kind)                                                      \
  __builtin_preserve_field_info(((struct udphdr___local *)0)->name, kind)
#define FIELD_OFFSET(name) FIELD(name, 0)
#define FIELD_SIZE(name) FIELD(name, 1)
#define FIELD_EXISTS(name) FIELD(name, 2)
#define HEADER_SIZE __builtin_preserve_type_info(*(struct udphdr___local *)0, 1)
#define ARRAY_TYPE                                                             \
  __builtin_preserve_enum_value(                                               \
      *(enum bpf_map_type___local *)BPF_MAP_TYPE_ARRAY___local, 1)

struct {
  int (*type)[BPF_MAP_TYPE_PROG_ARRAY];
  int (*max_entries)[4];
  u32 *key, *value;
} stages SEC(".maps");

struct {
  int (*type)[BPF_MAP_TYPE_RINGBUF];
  int (*max_entries)[4096];
} events SEC(".maps"), optional_events SEC(".maps");

#define HELPER(result, name, ...)                                              \
  static result (*const name)(__VA_ARGS__) = (void *)BPF_FUNC_##name
HELPER(u32, get_prandom_u32, void);
HELPER(long, tail_call, void *ctx, void *map, u32 index);
HELPER(long, probe_read_kernel, void *to, u32 size, const void *from);
HELPER(long, skb_load_bytes, void *ctx, u32 offset, void *to, u32 size);
HELPER(long, ringbuf_output, void *map, void *from, u64 size, u64 flags);
HELPER(void *, ringbuf_reserve, void *map, u64 size, u64 flags);
HELPER(void, ringbuf_submit, void *record, u64 flags);
HELPER(long, spin_lock, void *lock);
HELPER(long, spin_unlock, void *lock);
HELPER(long, loop, u32 count, void *callback, void *context, u64 flags);
static long (*const missing_helper)(void) = (void *)9999;
#else
struct __sk_buff {
  packet_pointer data, data_end;
  u32 len, protocol, ifindex, mark, priority, cb[5];
};

// The kernel's test run takes the Ethernet header off for some types.
static void make_context(struct xdp_md *packet, int skipped, struct xdp_md *xdp,
                         struct __sk_buff *skb, struct words *words) {
  *xdp = *packet;
  *skb = (struct __sk_buff){packet->data + skipped, packet->data_end,
                            64 - skipped, 0x0d0c, 1};
  __builtin_memcpy(words, (void *)packet->data, sizeof *words);
  __builtin_memset(values, 0, sizeof values);
  __builtin_memset(guarded_values, 0, sizeof guarded_values);
}

#define NATIVE_PROGRAM(type, name, body)                                       \
  static int name##_body(type *ctx);                                           \
  int name(struct xdp_md *ctx) { body }                                        \
  static int name##_body(type *ctx)
#define TYPED_PROGRAM(section, type, name) NATIVE_PROGRAM(type, name, return 0;)
#define RUN_PROGRAM(section, type, name, skipped)                              \
  NATIVE_PROGRAM(type, name, {                                                 \
    struct xdp_md xdp;                                                         \
    struct __sk_buff skb;                                                      \
    struct words words;                                                        \
    make_context(ctx, skipped, &xdp, &skb, &words);                            \
    return name##_body(_Generic((type *)0,                                     \
                           struct xdp_md *: &xdp,                              \
                           struct __sk_buff *: &skb,                           \
                           struct words *: &words));                           \
  })

#define FIELD_OFFSET(name) (u32) __builtin_offsetof(struct udphdr___local, name)
#define FIELD_SIZE(name) 2u
#define FIELD_EXISTS(name) (u32)(FIELD_OFFSET(name) < HEADER_SIZE)
#define HEADER_SIZE 8u
#define ARRAY_TYPE 2ul

static u64 record[64];
#define get_prandom_u32() 0
#define tail_call(ctx, map, index) (void)(index)
#define probe_read_kernel(to, size, from) __builtin_memmove(to, from, size)
#define ringbuf_output(map, from, size, flags) 0
#define ringbuf_reserve(map, size, flags) (void *)record
#define ringbuf_submit(record, flags)
#define spin_lock(lock)
#define spin_unlock(lock)
#define missing_helper() (__builtin_trap(), 0)

// Linux does nothing if the count is over its limit.
#define loop(count, callback, context, flags)                                  \
  for (u32 turn = 0, turns = count; turns <= 1 << 23 && turn < turns; turn++)  \
    if (callback(turn, context))                                               \
  break

static long skb_load_bytes(struct __sk_buff *ctx, u32 offset, void *to,
                           u32 size) {
  if (offset + size > ctx->len) {
    __builtin_memset(to, 0, size);
    return -14;
  }
  __builtin_memcpy(to, (u8 *)ctx->data + offset, size);
  return 0;
}
#endif
