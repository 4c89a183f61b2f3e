// What the natural tasks call, and its native twins.

#ifdef __bpf__
static long (*const loop)(u32 count, void *callback, void *context,
                          u64 flags) = (void *)181;
#else
__attribute__((no_sanitize("function"))) static inline long
loop(u32 count, void *callback, void *context, u64 flags) {
  for (u32 i = 0; i < count; i++)
    if (((long (*)(u64, void *))callback)(i, context))
      return i + 1;
  return count;
}
#endif
