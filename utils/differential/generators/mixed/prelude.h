// What the mixed generator's programs have in common.

// A native build imitates the target's byte order where bytes become words.
#if !defined(__bpf__) && defined(TARGET_ORDER) && TARGET_ORDER != __BYTE_ORDER__
#define ORDER(bits, value) __builtin_bswap##bits(value)
#else
#define ORDER(bits, value) (value)
#endif
#define WORD(bits, align, p)                                                   \
  (((struct __attribute__((packed, may_alias, aligned(align))) {               \
     u##bits word;                                                             \
   } *)(p))                                                                    \
       ->word)
#define LOAD(bits, align, p) ORDER(bits, WORD(bits, align, p))
#define STORE(bits, align, p, value) (WORD(bits, align, p) = ORDER(bits, value))

#define HIDE(x) __asm__ volatile("" : "+r"(x))
#define ESCAPE(p) __asm__ volatile("" : : "r"(p) : "memory")

// Helpers, one of which leaves the argument registers alone.
#ifdef __bpf__
static long (*const probe_read)(void *to, u32 size,
                                const void *from) = (void *)113;
static __attribute__((bpf_fastcall))
u32 (*const processor_id)(void) = (void *)8;
#else
#define probe_read(to, size, from) __builtin_memmove(to, from, size)
#define processor_id() 0
#endif

#define DEFINE_DIVISION(type)                                                  \
  static INLINE type div_##type(type a, type b) {                              \
    return b == 0 || b == (type) - 1 ? a : a / b;                              \
  }                                                                            \
  static INLINE type mod_##type(type a, type b) {                              \
    return b == 0 || b == (type) - 1 ? a : a % b;                              \
  }
DEFINE_DIVISION(u32)
DEFINE_DIVISION(s32)
DEFINE_DIVISION(u64)
DEFINE_DIVISION(s64)

#ifndef UNROLLING
#define UNROLLING "nounroll"
#endif

// Reads an array and changes it, behind the caller's back.
#define DEFINE_STIR(bits)                                                      \
  __attribute__((weak)) u64 stir##bits(void *array, u64 count) {               \
    u##bits *element = array;                                                  \
    u64 hash = 0;                                                              \
    _Pragma(UNROLLING) for (u64 i = 0; i < count; i++) {                       \
      hash = hash * 33 + element[i];                                           \
      element[i] = ~element[i] + i;                                            \
    }                                                                          \
    return hash;                                                               \
  }
DEFINE_STIR(8)
DEFINE_STIR(16)
DEFINE_STIR(32)
DEFINE_STIR(64)

// Leave anything in the bits of a result that the caller must not rely on.
__attribute__((weak)) u8 low8(u64 value) { return value; }
__attribute__((weak)) u16 low16(u64 value) { return value; }
__attribute__((weak)) u32 low32(u64 value) { return value; }
__attribute__((weak)) u64 low64(u64 value) { return value; }

// clang-format off
static const volatile u64 inputs[32] = {
  0, 1, 2, 3, 7, 12, -1, -2, -5, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0x8000,
  0xffff, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x100000005,
  0xffffffff00000000, 0xffffffff7fffffff, 0x7fffffffffffffff,
  0x8000000000000000, 0x9e3779b97f4a7c15, 0x243f6a8885a308d3,
  0xb7e151628aed2a6b, 0x0123456789abcdef, 0xfedcba9876543210,
  0xdeadbeef00000002, 0x6a09e667f3bcc9f8};
// clang-format on
