// A flag that a static function clears does not take the first byte of a slot,
// where the verifier would walk all that follows once for each of its values.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

char licence[] __attribute__((section("license"))) = "GPL";
static long (*random_number)(void) = (void *)7;
static long (*read_kernel)(void *, int, long) = (void *)113;

static __attribute__((noinline)) void act(_Bool *goes_on) {
  if (random_number() == 5)
    *goes_on = 0;
}

static int act_twice(void) {
  _Bool goes_on = 1;
  act(&goes_on);
  act(&goes_on);
  return goes_on;
}

// CHECK-LABEL: prog:
// CHECK:       = *(u8 *)(r10 - {{1|17}})
__attribute__((section("tc"))) long prog(void) {
  if (!act_twice())
    return 0;
  long words[2];
  read_kernel(words, sizeof(words), random_number());
  return words[1];
}
