// A path that has set an error code does not test it again, and the values that
// it brings along still arrive.
//
// RUN: difftest compare %s --cpu v1,v2,v3,v4 --opt O1,O2

typedef unsigned long long u64;

volatile u64 seen[3];

static inline int parse(u64 word, u64 *length) {
  *length = word >> 8 & 15;
  if (word & 1)
    return -22;
  seen[0] += word;
  if (word & 2)
    return *length = 3, -2;
  return (int)(word << 29) < 0 ? -14 : word >> 3 & 1;
}

__attribute__((noinline)) static long handle(u64 word) {
  u64 length;
  int error = parse(word, &length);
  if (error == -2 || error == -14)
    return seen[1] += length;
  if (error < 0 || error == 1)
    return error * length;
  for (int i = 0; i < 3; i++) {
    error = parse(word >> (4 + i), &length);
    if (error < 0 || error == 1)
      break;
    seen[2] += length;
  }
  return error < 0 ? length : 100 + error;
}

u64 test_all(void) {
  u64 sum = 0;
  for (volatile u64 word = 0; word < 2048; word++)
    sum = sum * 31 + handle(word);
  return sum ^ seen[0] ^ seen[1] << 20 ^ seen[2] << 40;
}
