// Helpers for the generated programs, and their native twins.

#ifdef __bpf__
static u32 (*const call_helper)(void) = (void *)7;
static u64 (*const packet_length)(struct xdp_md *) = (void *)188;
static long (*const load_bytes)(struct xdp_md *, u32 offset, void *to,
                                u32 size) = (void *)189;
#else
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
