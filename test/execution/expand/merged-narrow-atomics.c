// A narrow operation keeps its place in the word when the optimizer has merged
// those of several arms, or the source chooses among elements.
//
// RUN: difftest compare %s --opt O1,O2

typedef unsigned long long u64;

_Alignas(8) unsigned char bytes[8], others[8];
volatile u64 seen;

static u64 digest(void) {
  u64 hash = 0;
  for (int i = 0; i < 8; i++)
    hash = (hash * 257 + bytes[i]) * 257 + others[i];
  return hash;
}

__attribute__((noinline)) void in_arms(u64 x) {
  if (x & 8) {
    seen = x;
    __sync_fetch_and_or(&bytes[x & 7], 0x12);
  } else if (x & 16) {
    seen += 2;
    __sync_fetch_and_or(&bytes[x >> 5 & 7], 0x12);
  } else {
    __sync_fetch_and_or(&others[3], 0x12);
  }
}

__attribute__((noinline)) void chosen(u64 x) {
  unsigned char *place = x & 8 ? &bytes[x & 3] : &others[x >> 5 & 3];
  __sync_fetch_and_xor(place + 3, x);
}

u64 test_choices(void) {
  u64 hash = 0;
  for (volatile u64 x = 0; x < 256; x += 7) {
    in_arms(x);
    chosen(x);
    hash = hash * 31 + digest();
  }
  return hash;
}
