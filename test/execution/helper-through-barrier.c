// A helper's number is found through an integer and a barrier, and numbers that
// are no helper's are passed over.
//
// RUN: difftest compare %s
typedef long (*Copier)(void *, unsigned, const void *);

static long add(void *to, unsigned size, const void *from) {
  *(int *)to = *(const int *)from + 1;
  return size;
}

#ifdef __bpf__
#define probe_read_kernel ((Copier)113)
#else
static long probe_read_kernel(void *to, unsigned size, const void *from) {
  *(int *)to = *(const int *)from;
  return 0;
}
#endif

volatile int choices[2] = {0, 1};
void *marks[] = {(void *)-1L, (void *)-2L};

long test_through_barrier(void) {
  long sum = 0;
  for (int i = 0; i < 2; i++) {
    volatile unsigned long number =
        (unsigned long)(choices[i] ? probe_read_kernel : add);
    Copier copy = (Copier)number;
    __asm__ volatile("" : "+r"(copy));
    int from = 40, to = 0;
    sum = sum * 100 + copy(&to, 4, &from);
    sum = sum * 100 + to;
  }
  return sum;
}

union Word {
  double real;
  Copier copy;
};

static __attribute__((noinline)) long call_variadic(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  union Word word = __builtin_va_arg(list, union Word);
  __builtin_va_end(list);
  int from = 40, to = 0;
  return word.copy(&to, 4, &from) * 100 + to;
}

long test_in_a_union(void) {
  return call_variadic(
      1, (union Word){.copy = choices[1] ? probe_read_kernel : add});
}
