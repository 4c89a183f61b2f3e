// A cast claims that a field four bytes into a packed key is aligned to eight.
// Stock's frame can make that true by luck. Ours does on purpose.
//
// RUN: %bpf-cc %s | kernel-run --returns 115
// RUN: %bpf-cc -Os -mcpu=v2 %s | kernel-run --returns 115

struct __attribute__((packed)) key {
  unsigned prefix;
  unsigned char address[16];
};

volatile unsigned long seed = 50;

static __attribute__((noinline)) long sum(const struct key *key) {
  const unsigned long *words = (const void *)key->address;
  return key->prefix + words[0] + words[1];
}

static __attribute__((noinline)) long last_byte(const struct key *key) {
  return key->address[8];
}

__attribute__((section("xdp"))) int skewed(void *context) {
  // Only the callee claims it.
  struct key bytes = {seed / 10, {[0] = seed, [8] = 3}};
  asm volatile("" : : "r"(&bytes) : "memory");

  struct key words = {0};
  unsigned long *address = (void *)words.address;
  address[0] = seed;
  address[1] = seed + 7;
  asm volatile("" : : "r"(&words) : "memory");
  return sum(&bytes) + last_byte(&words);
}
