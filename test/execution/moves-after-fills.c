// A move within a buffer also brings bytes from behind what was just filled.
//
// RUN: difftest compare %s --cpu v2,v3 --opt O1,O2

typedef unsigned long long u64;

unsigned char buffer[48];
volatile int filler = 7;

__attribute__((noinline)) void fill_and_move(unsigned char *p, int byte) {
  __builtin_memset(p, byte, 10);
  __builtin_memmove(p, p + 2, 9);
}

__attribute__((noinline)) void store_and_move(unsigned char *p) {
  for (int i = 0; i < 20; i++)
    p[i] = 5;
  __builtin_memmove(p, p + 3, 19);
}

u64 test_after_memset(void) {
  buffer[10] = 42;
  fill_and_move(buffer, filler);
  return *(volatile unsigned char *)&buffer[8];
}

u64 test_after_stores(void) {
  buffer[21] = 43;
  store_and_move(buffer);
  return *(volatile unsigned char *)&buffer[18];
}

__attribute__((noinline)) void copy_and_move(unsigned char *p) {
  static const unsigned char zeros[16];
  __builtin_memcpy(p, zeros, 16);
  __builtin_memmove(p, p + 8, 16);
}

__attribute__((noinline)) void fill_and_copy_twice(unsigned char *p) {
  unsigned char kept[16];
  __builtin_memset(p, 0, 16);
  __builtin_memcpy(kept, p + 8, 16);
  __builtin_memcpy(p, kept, 16);
}

u64 test_after_copy(void) {
  buffer[23] = 44;
  copy_and_move(buffer);
  return *(volatile unsigned char *)&buffer[15];
}

u64 test_through_variable(void) {
  buffer[23] = 45;
  fill_and_copy_twice(buffer);
  return *(volatile unsigned char *)&buffer[15];
}
