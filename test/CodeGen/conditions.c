// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

void work(long);
long result;
char map;

// CHECK-LABEL: bit_test:
// CHECK-NOT: &=
// CHECK: if {{[rw]}}1 & 4 goto
void bit_test(long flags) {
  if (!(flags & 4))
    work(flags);
}

// One jump for each comparison, and no value in between.
// CHECK-LABEL: all_three:
// CHECK-NOT: &=
// CHECK-COUNT-3: if r
// CHECK-NOT: {{if|&=}}
// CHECK: exit
void all_three(long a, long b, long c) { result = a == 1 && b == 2 && c == 3; }

// CHECK-LABEL: stored_comparison:
// CHECK-NOT: if
// CHECK: >>= 63
void stored_comparison(unsigned *p) { result = *p < 10; }

// The cases compare the value itself, so each arm knows it.
// CHECK-LABEL: small_switch:
// CHECK-NOT: +=
// CHECK-DAG: if w1 == 3 goto
// CHECK-DAG: if w1 {{[<>]=?}} 1{{[45]}} goto
void small_switch(unsigned kind) {
  switch (kind) {
  case 3:
    work(1);
    work(2);
    break;
  case 10 ... 14:
    result = 0;
    break;
  case 99:
    work(result);
  }
}

// Counting zeros to index these cases would cost more than comparing.
// CHECK-LABEL: powers_of_two:
// CHECK-NOT: {{\*=|&=|>>=}}
// CHECK: exit
long powers_of_two(void *field, unsigned size) {
  switch (size) {
  case 1:
    return *(__u8 *)field;
  case 2:
    return *(__u16 *)field;
  case 4:
    return *(__u32 *)field;
  case 8:
    return *(__u64 *)field;
  }
  __builtin_unreachable();
}

// A failed lookup has left the result in r0 already.
// CHECK-LABEL: null_result:
// CHECK: if r0 == 0 goto [[EXIT:\.?LBB[0-9_]+]]
// CHECK: [[EXIT]]:
// CHECK-NEXT: exit
int null_result(int *key) {
  long *value = bpf_map_lookup_elem(&map, key);
  if (value)
    ++*value;
  return 0;
}

// The verifier checks all 64 bits of a program's result.
// CHECK-LABEL: narrow_result:
// CHECK: w0 = w{{[6-9]}}
SEC("cgroup/skb") int narrow_result(void *ctx) {
  int verdict = bpf_ktime_get_ns();
  work(0);
  return verdict;
}

// Kernels before 5.10 bound only the register that is compared.
// CHECK-LABEL: checked_copy:
// CHECK: [[COPY:r[6-9]]] = r0
// CHECK: if [[COPY]] {{[<>]}}
void checked_copy(void) {
  unsigned long size = bpf_ktime_get_ns();
  if (size > 16)
    return;
  work(0);
  work(size);
}

// A shared condition is tested once, and its numbers die there.
// CHECK-LABEL: shared_condition:
// CHECK: if {{.*}} 77 goto
// CHECK-NOT: 77 goto
// CHECK: .size shared_condition
void shared_condition(unsigned *marks) {
  int special = (marks[0] == 77) | (marks[1] > 1000);
  if (special)
    work(1);
  work(2);
  if (special)
    work(3);
}
