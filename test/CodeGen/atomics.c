// An atomic fetches if its result is used or it is ordered.
// RUN: clang --target=bpf -O2 -mcpu=v4 -S -o - %s | FileCheck %s --check-prefixes=CHECK,NEW
// RUN: clang --target=bpf -O2 -mcpu=v1 -S -o - -DOLD %s | FileCheck %s --check-prefixes=CHECK,OLD

// CHECK-LABEL: relaxed_unused:
// CHECK: lock *(u64 *)(r1 + 8) |= r2
void relaxed_unused(long *p, long v) {
  __atomic_fetch_or(p + 1, v, __ATOMIC_RELAXED);
}

// CHECK-LABEL: ordered_unused:
// NEW: atomic_fetch_add((u32 *)(r1 + 0), w2)
// OLD: lock *(u32 *)(r1 + 0) += r2
void ordered_unused(int *p, int v) { __sync_fetch_and_add(p, v); }

// CHECK-LABEL: compare_exchange:
// CHECK: r0 = r2
// CHECK: r0 = cmpxchg_64(r1 + 0, r0, r3)
long compare_exchange(long *p, long expected, long v) {
  return __sync_val_compare_and_swap(p, expected, v);
}

#ifndef OLD
// NEW-LABEL: relaxed_used:
// NEW: [[V:[0-9]]] = -{{[rw]}}[[V]]
// NEW: w[[V]] = atomic_fetch_add((u32 *)(r1 + 0), w[[V]])
int relaxed_used(int *p, int v) {
  return __atomic_fetch_sub(p, v, __ATOMIC_RELAXED);
}

// NEW-LABEL: publish:
// NEW: [[V:w[0-9]]] = load_acquire((u16 *)(r1 + 0))
// NEW: store_release((u16 *)(r2 + 0), [[V]])
void publish(short *from, short *to) {
  __atomic_store_n(to, __atomic_load_n(from, __ATOMIC_ACQUIRE),
                   __ATOMIC_RELEASE);
}
#endif
