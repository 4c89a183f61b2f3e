// An empty join at the head of a loop leads on to the loop's own last block.
//
// RUN: difftest compare %s --cpu v2,v3 --opt O2

volatile long count = 3, out;

__attribute__((noinline)) long enter(long shown, long sum, int last) {
  if (shown > 5) {
    out = 1;
    goto inside;
  }
  do {
    shown = 255;
    last = sum;
  inside:
    out = shown;
    sum = count-- + (last ^ 9);
  } while (count > 0);
  return sum;
}

long test(void) { return enter(count, count, count); }
