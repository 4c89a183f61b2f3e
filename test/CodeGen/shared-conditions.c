// Conditions that share their parts do not become a jump for every path.
//
// RUN: difftest compare %s --opt O2 --cpu v3
// RUN: %bpf-cc -S %s | grep goto | awk 'END { exit NR > 400 }'

volatile char text[14] = "aa-bb.a-b.aa-.";

long test_matcher(void) {
  _Bool word = 1, gap = 0;
#pragma unroll
  for (int i = 0; i < 14; i++) {
    char c = text[i];
    _Bool next = (word & (c == 'a')) | (gap & (c == '.'));
    gap = (word & (c == '-')) | (gap & (c == 'b'));
    word = next;
  }
  return word ? 1 : 2;
}
