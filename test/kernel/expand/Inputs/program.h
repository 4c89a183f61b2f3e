// XDP programs that also run natively.

#include "../../../../utils/differential/prelude.h"

// Starts a program in which `data` points to 64 bytes, of which byte i is i.
#define TEST(name)                                                             \
  static INLINE int name(u8 *data);                                            \
  PROGRAM(test_##name) {                                                       \
    u8 *data = (u8 *)(long)ctx->data;                                          \
    return data + 64 > (u8 *)(long)ctx->data_end ? 0 : name(data);             \
  }                                                                            \
  static INLINE int name(u8 *data)

// The verifier allows a variable index into this, unlike into a packet.
const u8 primes[64] = {2,  3,  5,  7,  11, 13, 17, 19, 23,        29,
                       31, 37, 41, 43, 47, 53, 59, 61, [45] = 199};

#define BARRIER() asm volatile("" ::: "memory")
#define BARRIER_FOR(object) asm volatile("" ::"r"(object) : "memory")
