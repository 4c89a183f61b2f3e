// A short memmove has no loop, whichever way it goes: old kernels refuse one.
//
// RUN: %bpf-cc -mcpu=v2 %s | llvm-objdump -d - \
// RUN:   | FileCheck %s --implicit-check-not='goto -'

// CHECK-LABEL: <bytes>:
// CHECK:       *(u8 *)({{.*}} + 0x13) =
void bytes(char *to, const char *from) { __builtin_memmove(to, from, 20); }

// CHECK-LABEL: <words>:
// CHECK:       *(u64 *)({{.*}} + 0x3f8) =
void words(long *to, const long *from) { __builtin_memmove(to, from, 1024); }
