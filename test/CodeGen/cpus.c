// Each CPU uses its own instructions and no newer ones; the default is v3.
// DEFINE: %{cc} = clang --target=bpfel -O2 -S -o - %s
// RUN: %{cc} -mcpu=v1 | FileCheck %s --check-prefixes=ALL,V1,OLD,WIDE
// RUN: %{cc} -mcpu=v2 | FileCheck %s --check-prefixes=ALL,OLD,WIDE
// RUN: %{cc} -mcpu=v3 | FileCheck %s --check-prefixes=ALL,OLD,ALU32
// RUN: %{cc} | FileCheck %s --check-prefixes=ALL,OLD,ALU32
// RUN: %{cc} -mcpu=v4 | FileCheck %s --check-prefixes=ALL,V4,ALU32
// RUN: %{cc} -mcpu=v4 -mllvm -disable-ldsx -mllvm -disable-movsx \
// RUN:   -mllvm -disable-bswap -mllvm -disable-sdiv-smod \
// RUN:   -mllvm -disable-storeimm | FileCheck %s --check-prefixes=ALL,OLD,ALU32
// RUN: clang --target=bpfeb -O2 -S -o - %s | FileCheck %s --check-prefix=BIG

void sink(void);

// ALL-LABEL: add32:
// WIDE: r{{[0-9]}} += r
// ALU32: w{{[0-9]}} += w
int add32(int a, int b) { return a + b; }

// ALL-LABEL: less:
// V1-NOT: {{<|<=}}
// V1: if r1 {{>|>=}} {{9|10}} goto
void less(unsigned long a) {
  if (a < 10)
    sink();
}

// ALL-LABEL: load_signed:
// OLD: s>>= 56
// V4: = *(s8 *)
long load_signed(signed char *p) { return *p; }

// ALL-LABEL: move_signed:
// OLD: s>>= 48
// V4: = (s16)r1
long move_signed(long a) { return (short)a; }

// ALL-LABEL: swap:
// OLD: = be64
// V4: = bswap64
// BIG: = le64
long swap(long a) { return __builtin_bswap64(a); }

// ALL-LABEL: divide:
// OLD-NOT: s/=
// OLD: r{{[0-9]}} /= r
// V4: s/= r2
long divide(long a, long b) { return a / b; }

// ALL-LABEL: store:
// OLD: *(u64 *)(r1 + 0) = r
// V4: *(u64 *)(r1 + 0) = 7
void store(long *maybe_context) { *maybe_context = 7; }
