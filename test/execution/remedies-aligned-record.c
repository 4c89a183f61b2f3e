// The array after the pointer is aligned to 16 bytes, and the pointer's end is
// not. Taking the record apart there would move its elements.
//
// RUN: difftest compare %s --cpu v3 --opt O2 --endian little \
// RUN:   --cflags='-mllvm -bpf-force-remedies=10'
struct record {
  const int *pointer;
  union {
    unsigned __int128 numbers[3];
    long halves[6];
  };
};

int seven = 7;
volatile unsigned which = 1;

static __attribute__((noinline)) void fill(struct record *r) {
  r->pointer = &seven;
  for (unsigned i = 0; i < 4 + (which & 1); i++)
    r->halves[i] = 100 + i;
}

long test_elements(void) {
  struct record r;
  fill(&r);
  unsigned __int128 number = r.numbers[which & 1];
  return *r.pointer + (long)(number >> 64) * 1000 + (long)number;
}
