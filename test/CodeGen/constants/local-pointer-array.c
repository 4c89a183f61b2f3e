// A local array of pointers to globals keeps its initialiser, which holds
// addresses and so cannot be folded.
//
// RUN: difftest compare %s

int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9;
volatile unsigned count = 9;

unsigned long test(void) {
  int *pointers[] = {&a, &b, &c, &d, &e, &f, &g, &h, &i};
  unsigned long digits = 0;
  for (unsigned index = 0; index < count; index++)
    digits = digits * 10 + *pointers[index];
  return digits;
}
