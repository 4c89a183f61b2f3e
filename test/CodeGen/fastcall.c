// Live scratch registers are saved around a fast call in the pattern that the
// verifier deletes, in slots below all others, whatever passes are disabled.
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s
// RUN: clang --target=bpf -O2 -S -o - %s -mllvm -disable-bpf-peephole | FileCheck %s

__attribute__((bpf_fastcall)) long fast(long);
void use(long, long, long, long *);

// CHECK:      *(u64 *)(r10 - 16) = [[A:r[2-5]]]
// CHECK-NEXT: *(u64 *)(r10 - 24) = [[B:r[2-5]]]
// CHECK-NEXT: call fast
// CHECK-NEXT: [[B]] = *(u64 *)(r10 - 24)
// CHECK-NEXT: [[A]] = *(u64 *)(r10 - 16)
// CHECK:      += -8
void caller(long a, long b, long c) {
  long local;
  use(fast(a), b, c, &local);
}
