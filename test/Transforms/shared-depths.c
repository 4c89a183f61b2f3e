// Linux 5.10 can crash on a function that is called at two depths. So each depth
// gets its own copy of what is shared for size, unless a newer one is promised.
//
// DEFINE: %{asm} = clang --target=bpf -Oz -S -o - %s
// RUN: %{asm} | FileCheck %s --check-prefixes=CHECK,APART
// RUN: %{asm} -mllvm -bpf-min-kernel=6.7 | FileCheck %s --check-prefixes=CHECK,SAME

char licence[] __attribute__((section("license"))) = "GPL";
static long (*random_number)(long) = (void *)7;
static long (*read_kernel)(void *, int, const void *) = (void *)113;

#define FOUR(x) x, x, x, x
#define FOLLOW(x) FOUR((read_kernel(&word, 8, (char *)x + 8), x = word))

static inline __attribute__((always_inline)) long mix(long x) {
  FOUR(FOUR(x = random_number(x) ^ x));
  return x;
}

static long inner(long);

// CHECK-LABEL: outer:
// CHECK:       call [[READ:__bpf_probe_read_u64.*]]
// CHECK:       call [[MIX:mix.*]]
__attribute__((section("tc"))) long outer(long x) {
  long word;
  FOLLOW(x), FOLLOW(x);
  return inner(mix(mix(x)));
}

// CHECK-LABEL: inner:
// APART-NOT:   call [[READ]]{{$}}
// APART-NOT:   call [[MIX]]{{$}}
// APART:       exit
// SAME:        call [[READ]]{{$}}
// SAME:        call [[MIX]]{{$}}
static __attribute__((noinline)) long inner(long x) {
  long word;
  FOLLOW(x), FOLLOW(x);
  return mix(mix(x));
}
