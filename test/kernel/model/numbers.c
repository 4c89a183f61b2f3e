// What each kernel knows of numbers, and what it loses.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.o
// RUN: %S/Inputs/same-as-kernels %t.o
#include "Inputs/programs.h"

char table[100];
#define INDEX_BY_R0 "r1 = table ll; r1 += r0; r1 = *(u8 *)(r1 + 0);"

PROGRAM(lower_half_to_whole,
        UNKNOWN "if w0 > 99 goto 9f; r0 &= 127;" INDEX_BY_R0)

PROGRAM(whole_to_lower_half,
        UNKNOWN "if r0 > 199 goto 9f; r0 >>= 1; w0 = w0;" INDEX_BY_R0)

PROGRAM(checked_in_both_halves,
        UNKNOWN "if r0 > 99 goto 9f; w0 = w0; if w0 == 5 goto 9f;" INDEX_BY_R0)

PROGRAM(nonzero_between_signs,
        UNKNOWN "w0 &= 15; w0 += -7; if w0 == 0 goto 9f; if w0 > 8 goto 9f;"
                "r0 += -1;" INDEX_BY_R0)

// No multiple of four passes the test, which must bound the number even so.
PROGRAM(check_between_multiples,
        UNKNOWN "if r0 > 99 goto 9f; r0 &= 124; if r0 > 96 goto 9f;"
                "r0 += 3;" INDEX_BY_R0)

PROGRAM(only_one_value_fits,
        UNKNOWN "r0 &= 0x101; if r0 < 2 goto 9f; if r0 > 256 goto 9f;"
                "if r0 == 256 goto 9f; r0 = *(u8 *)(r0 + 0);")

PROGRAM(negative_through_shifts,
        UNKNOWN "if w0 s< -50 goto 9f; if w0 s> 49 goto 9f;"
                "r0 <<= 32; r0 s>>= 32; r0 += 50;" INDEX_BY_R0)

PROGRAM(extended_and_checked_in_half, UNKNOWN
        "r0 <<= 32; r0 s>>= 32; if w0 s< -50 goto 9f; if w0 s> 49 goto 9f;"
        "r0 += 50;" INDEX_BY_R0)

PROGRAM(bit_test_forgets,
        UNKNOWN "if r0 > 99 goto 9f; if r0 & 1 goto 9f;" INDEX_BY_R0)

PROGRAM(mask_of_sign, UNKNOWN "r0 s>>= 63; r0 &= 99;" INDEX_BY_R0)

PROGRAM(mask_of_lower_sign, UNKNOWN "w0 s>>= 31; r0 &= 99;" INDEX_BY_R0)

PROGRAM(differs_by_a_bit,
        UNKNOWN "r0 |= 1; if r0 != 6 goto 9f; r0 = *(u8 *)(r0 + 0);")

// The check of a copy that lies higher takes the original's unsigned bounds.
PROGRAM(unsigned_bounds_lost_to_copy,
        UNKNOWN "r0 &= 3; r0 += 2; r1 = r0; r1 += 8; if r1 > 12 goto 9f;"
                "if w0 >= 1 goto 9f; r1 = 0; r1 += 1; r1 += 1; r1 += 1;")

PROGRAM(bounds_lost_on_impossible_branch,
        UNKNOWN "r0 &= 3; r0 += 2; r1 = r0; r1 += 8; if r1 > 12 goto 9f;"
                "if w0 >= 1 goto 9f; if r0 > 50 goto 9f; r1 = 0; r1 += 1;")

// Old kernels follow the impossible equality, and the sum is then no pointer.
PROGRAM(offset_with_crossed_bounds,
        UNKNOWN "r0 &= 7; r6 = r0;" UNKNOWN "r0 &= 7; r0 += 16;"
                "if r0 != r6 goto 9f;" INDEX_BY_R0)

PROGRAM(equal_to_constant_beyond_bounds,
        UNKNOWN "if r0 < 3 goto 9f; if r0 != 0 goto 9f;" INDEX_BY_R0)

PROGRAM(half_equal_to_constant_beyond_bounds,
        UNKNOWN "w0 = w0; if r0 < 3 goto 9f; if w0 != 0 goto 9f;" INDEX_BY_R0)

PROGRAM(pointer_before_its_object,
        "r1 = table ll; r1 += -5; r1 = *(u8 *)(r1 + 8);")

// Linux 6.12 then overlooks the next unsigned check of the original.
PROGRAM(checked_after_its_copy,
        UNKNOWN "if r0 > 99 goto 9f; r2 = r0; r2 += 2; if r2 > 90 goto 9f;"
                "if r0 < 5 goto 9f; r0 += -5;" INDEX_BY_R0)
