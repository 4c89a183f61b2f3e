// Two paths meet, and differ in something that only some kernels compare.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.o
// RUN: %S/Inputs/same-as-kernels %t.o
#include "Inputs/programs.h"

struct guarded {
  struct bpf_spin_lock lock;
  int count;
};
MAP(HASH, plain, long);
MAP(HASH, locked, struct guarded);
__attribute__((used)) static const char zero = 0;

/// r6 is the context, and r7 is unknown.
#define EITHER(first, second)                                                  \
  "r6 = r1;" UNKNOWN "r7 = r0;" UNKNOWN "if r0 == 0 goto 1f;" first PAUSE      \
  "goto 2f; 1:" second "2:" PAUSE
/// Makes the bounds of r1 matter.
#define NEED_R1 "r2 = r10; r2 += r1;"
#define STORE(type, offset, value)                                             \
  "r1 = " #value "; *(" #type " *)(r10 - " #offset ") = r1;"

PROGRAM(dead_half_of_slot,
        EITHER(STORE(u64, 8, 0),
               STORE(u32, 8, 1) STORE(u32, 4, 0)) "r1 = *(u32 *)(r10 - 4);")

PROGRAM(slot_overwritten_in_halves,
        EITHER("*(u64 *)(r10 - 8) = r6;", "*(u64 *)(r10 - 8) = r10;")
            STORE(u32, 8, 1) STORE(u32, 4, 1) "r1 = *(u32 *)(r10 - 8);")

PROGRAM(read_behind_a_constant,
        EITHER("r8 = r6;", "r8 = r10;") "r1 = zero ll; r1 = *(u8 *)(r1 + 0); "
                                        "if r1 == 0 goto 9f; r1 = r8;")

PROGRAM(read_on_no_path,
        EITHER("r8 = r6;",
               "r8 = r10;") "r1 = 2; r1 *= 2; if r1 == 4 goto 9f; r1 = r8;")

PROGRAM(fill_through_another_register,
        EITHER(STORE(u64, 8, 1),
               STORE(u64, 8, 2)) "r3 = r10; r1 = *(u64 *)(r3 - 8);" NEED_R1)

__attribute__((naked, used)) static int fill(void) {
  asm volatile("r0 = *(u64 *)(r1 + 0); exit;");
}

PROGRAM(slot_read_by_callee,
        EITHER(STORE(u64, 8, 1) STORE(u64, 16, 1),
               STORE(u64, 8, 1)
                   STORE(u64, 16,
                         2)) "r1 = r10; r1 += -8; call fill; r1 = r0;" NEED_R1)

PROGRAM(
    values_from_one_lookup_or_two,
    EITHER(LOOK_UP(plain) "r8 = r0; r9 = r0;",
           LOOK_UP(plain) "r8 = r0;" LOOK_UP(
               plain) "r9 = r0;") "r1 = *(u8 *)(r8 + 0); r1 = *(u8 *)(r9 + 0);")

#define LOCK LOOK_UP(locked) "r8 = r0; r1 = r0; call 93;"
PROGRAM(lock_from_either_lookup, EITHER(LOCK, LOCK) "r1 = r8; call 94;")

#define PACKET_FROM(least)                                                     \
  "if r7 < " #least " goto 9f; if r7 > 50 goto 9f;"                            \
  "r8 = *(u32 *)(r6 + 76); r8 += r7;"
PROGRAM(packet_offsets_start_apart,
        EITHER(PACKET_FROM(1), PACKET_FROM(2)) "r1 = r8;")

PROGRAM(checked_twice_past_packet_end,
        "r2 = *(u32 *)(r1 + 76); r3 = *(u32 *)(r1 + 80); r2 += 8;"
        "if r2 <= r3 goto 9f; if r2 > r3 goto 9f; r0 = *(u8 *)(r2 + 0);")

PROGRAM(combined_with_zero_from_stack,
        STORE(u64, 8, 0)
            EITHER("r8 = 1;", "r8 = 2;") "r1 = *(u64 *)(r10 - 8); r1 |= r8;")
