// RUN: clang --target=bpfel -O2 -S -o - %s | FileCheck %s

void work(long);
unsigned long stored;
char table[100];

// CHECK-LABEL: swapped_cases:
// CHECK-NOT: be16
// CHECK-DAG: {{[=!]}}= 8 goto
// CHECK-DAG: {{[=!]}}= 56710 goto
// CHECK-NOT: be16
// CHECK: exit
void swapped_cases(unsigned short *protocol) {
  switch (__builtin_bswap16(*protocol)) {
  case 0x0800:
    work(4);
    break;
  case 0x86dd:
    stored = 6;
  }
}

// CHECK-LABEL: only_stored:
// CHECK: be32
// CHECK-NOT: w{{[0-9]}} = w
// CHECK: exit
void only_stored(unsigned *word) { stored = __builtin_bswap32(*word); }

// The verifier knows nothing of a swap's result, not even of its upper half.
// CHECK-LABEL: as_index:
// CHECK: be32
// CHECK: w{{[0-9]}} = w
// CHECK: exit
int as_index(unsigned *word) {
  unsigned index = __builtin_bswap32(*word);
  return index < sizeof table ? table[index] : 0;
}
