// Helpers and maps for the generated programs, and their native twins.

#ifdef __bpf__
static void *(*const map_lookup)(void *map, const void *key) = (void *)1;
static u32 (*const call_helper)(void) = (void *)7;
static u64 (*const packet_length)(struct xdp_md *) = (void *)188;
static long (*const load_bytes)(struct xdp_md *, u32 offset, void *to,
                                u32 size) = (void *)189;

#define ARRAY_MAP(name, value_type, count)                                     \
  struct {                                                                     \
    int (*type)[2];                                                            \
    int (*max_entries)[count];                                                 \
    u32 *key;                                                                  \
    value_type *value;                                                         \
  } name SEC(".maps")
#define LOOKUP(map, key) map_lookup(&map, key)
#else
#define ARRAY_MAP(name, value_type, count) value_type name[count]
#define LOOKUP(map, key)                                                       \
  (*(key) < sizeof(map) / sizeof(*map) ? (void *)&map[*(key)] : (void *)0)

static inline void call_helper(void) {}

static inline u64 packet_length(struct xdp_md *ctx) {
  return ctx->data_end - ctx->data;
}

static inline long load_bytes(struct xdp_md *ctx, u32 offset, void *to,
                              u32 size) {
  if ((u64)offset + size > packet_length(ctx))
    return -22;
  __builtin_memcpy(to, (u8 *)ctx->data + offset, size);
  return 0;
}
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
