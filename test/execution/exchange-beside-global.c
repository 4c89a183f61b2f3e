// A compare-and-exchange, which has implicit operands, reaches its global from
// the address of a neighbour.
//
// RUN: difftest compare --opt O2 %s

long first = 1, second = 1;

long test(void) {
  long old = __sync_val_compare_and_swap(&second, first, 7);
  return old * 100 + first * 10 + second;
}
