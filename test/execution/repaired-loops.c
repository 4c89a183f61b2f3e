// The repairs of loops and offsets keep their meaning.
//
// RUN: difftest compare %s --opt O1,O2,O3,Os --cpu v2,v3

volatile long three = 3, ten = 10, twenty = 20, yes = 1, no, sink;

// The counter passes its limit, since only some rounds test it.
long test_limit_that_is_passed(void) {
  long sum = 0;
  unsigned long limit = three & 15, i = 0;
  do {
    _Bool fine = (i != limit) & (yes != 0) & (yes > -5) & (yes < 9);
    sum += fine;
    if (no)
      break;
    if (no) {
      sink = 1;
      if (!fine)
        return -1;
      sink = 2;
    }
  } while (++i < 20);
  return sum;
}

unsigned char links[256] = {2, 0, 4, 0, 7};

long test_two_ends(void) {
  unsigned char *p = links, *near = links + (ten & 31),
                *far = links + (twenty & 31);
  int sum = 100, steps = 0;
  do {
    sink = 1;
    if (p >= near)
      return sum;
    sink = 2;
    if (p >= far)
      return -sum;
    sum += *p;
    p = links + *p;
  } while (++steps < ten && steps < 20);
  return sum;
}

long table[64];

// The two accesses know different bounds for one negative index.
long test_two_biases(void) {
  for (int i = 0; i < 64; i++)
    table[i] = i;
  long index = three;
  if (index < -8 || index > 8)
    return -1;
  long *p = &table[16] + index, old = *p;
  if (index >= -2)
    *p = 1000;
  return old + table[19];
}

volatile unsigned char rounds = 150;
volatile int lowest = -0x7fffffff, gap = 100;

// `base - step` would overflow. It is hoisted and frozen, but never used.
long test_frozen_difference(void) {
  int count = rounds, base = lowest, step = gap & 255, sum = 0;
  if (base > 50)
    return 0;
  for (int i = 0; i < count; i++) {
    if (no && count >= base - step) {
      sink = base - step;
      break;
    }
    sum += gap;
  }
  return sum;
}
