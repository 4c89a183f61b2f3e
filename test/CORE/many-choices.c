// Choices of relocated fields that are too many to take apart, or that share
// their arms, compile to code of their own size.
//
// RUN: %bpf-cc -mcpu=v3 %s | llvm-objdump -d - | FileCheck %s

#define RELOCATED __attribute__((preserve_access_index))
#define TEN(F, n)                                                              \
  F(n##0)                                                                      \
  F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define FORTY(F, n) TEN(F, n##0) TEN(F, n##1) TEN(F, n##2) TEN(F, n##3)
#define ALL(F) FORTY(F, 1) FORTY(F, 2) FORTY(F, 3)
#define FIELD(n) int field##n;
#define CASE(n)                                                                \
  case n:                                                                      \
    return r->field##n;

struct record {
  ALL(FIELD)
} RELOCATED;

// CHECK-LABEL: <swaps>:
// CHECK-COUNT-4: = *(u32 *)
// CHECK-NOT:     = *(u32 *)
int swaps(struct record *r, unsigned mask) {
  int *p = &r->field100, *q = &r->field101;
#pragma unroll
  for (int i = 0; i < 8; i++)
    if (mask >> i & 1) {
      int *old = p;
      p = q;
      q = old;
    }
  return *p - *q;
}

// CHECK-LABEL: <chooses>:
// CHECK:       = *(u32 *)
int chooses(struct record *r, int which) {
  switch (which) { ALL(CASE) }
  return 0;
}
