// Left unrelocated, a relocatable bit-field behaves like any other, in both
// byte orders.
// RUN: difftest compare %s --cpu v2,v4 --cflags=-g

#ifdef __bpf__
#define RELOCATABLE __attribute__((preserve_access_index))
#else
#define RELOCATABLE
#endif

struct run {
  unsigned char before;
  unsigned char a : 4, b : 4, c : 1, d : 2;
  int negative : 13;
  unsigned long long wide : 50;
  _Bool flag : 1;
  unsigned char after;
} RELOCATABLE;

union either {
  unsigned short bits : 9;
  long long word;
} RELOCATABLE;

static volatile unsigned long long input = 0x9e3779b97f4a7c15;

static __attribute__((noinline)) void fill(struct run *p) {
  p->before = 1;
  p->after = 2;
  p->a = input;
  p->b = input >> 4;
  p->c = 1;
  p->d = 2;
  p->negative = -1000;
  p->wide = input;
  p->flag = 1;
  p->b++;
}

unsigned long long test_run(void) {
  static struct run run;
  fill(&run);
  long long parts[] = {run.before,   run.a,    run.b,    run.c,    run.d,
                       run.negative, run.wide, run.flag, run.after};
  unsigned long long hash = 0;
  for (int i = 0; i < 9; i++)
    hash = hash * 31 + parts[i];
  return hash;
}

unsigned long long test_union(void) {
  static volatile union either either;
  either.bits = input;
  return either.bits;
}
