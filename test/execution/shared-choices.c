// Choices that one comparison decides share its jump, whichever way round they
// are written.
//
// RUN: difftest compare %s --cpu v1,v2,v3,v4 --opt O2
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

typedef unsigned long long u64;

volatile u64 results[4];

__attribute__((noinline)) static void keep(u64 a, u64 b, u64 c, u64 d) {
  results[0] = a, results[1] = b, results[2] = c, results[3] = d;
}

#define CHOICES(name, type, LESS)                                              \
  __attribute__((noinline)) void name(type have, type wanted) {                \
    type least = wanted < have ? wanted : have;                                \
    type rest = have >= wanted ? have - wanted : 0;                            \
    type number = have LESS wanted ? 7 : 11;                                   \
    type most = wanted >= have ? wanted : have;                                \
    keep(least, rest, number, most);                                           \
  }

// CHECK-LABEL: words:
// CHECK: if
// CHECK-NOT: if
// CHECK: .size
CHOICES(words, unsigned, <)
CHOICES(or_equal, unsigned, <=)
CHOICES(longs, u64, >)
CHOICES(with_sign, int, <)
CHOICES(bytes, unsigned char, >=)

// CHECK-LABEL: saturated_sum:
// CHECK: if
// CHECK-NOT: if
// CHECK: .size
__attribute__((noinline)) u64 saturated_sum(u64 a, u64 b) {
  return a + b < a ? -1 : a + b;
}

static u64 mix(u64 hash) {
  for (int i = 0; i < 4; i++)
    hash = hash * 31 + results[i];
  return hash;
}

u64 test_all(void) {
  static volatile u64 values[] = {0, 1, 200, 0x3fffffff, -5, -1};
  u64 hash = 0;
  _Pragma("nounroll") for (int i = 0; i < 36; i++) {
    u64 a = values[i / 6u], b = values[i % 6u];
    words(a, b);
    hash = mix(hash);
    or_equal(a, b);
    hash = mix(hash);
    longs(a, b);
    hash = mix(hash);
    with_sign(a, b);
    hash = mix(hash);
    bytes(a, b);
    hash = mix(hash) + saturated_sum(a, b);
  }
  return hash;
}
