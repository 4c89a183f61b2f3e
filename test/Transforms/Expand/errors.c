// Each thing that BPF cannot do gets one error, at its line, and no object.
//
// RUN: rm -f %t.o
// RUN: not clang --target=bpf -g -O2 -ferror-limit=0 -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: not clang --target=bpf -g -O0 -ferror-limit=0 -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: not ls %t.o
// clang-format off

short counts[2];
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} warning: this 2-byte atomic operation is a compare-and-swap loop
void count(void) { __sync_fetch_and_add(&counts[0], 1); }

struct large { long words[4]; };

// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: 'six' needs 6 registers for its arguments, but a function whose address is passed on keeps the kernel's calling convention
__attribute__((noinline)) int six(int a, int b, int c, int d, int e, int f) { return a + f; }
void give(void *);
int call_six(int x) { give(six); return six(x, x, x, x, x, x); }

// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: 'kfunc' needs 13 registers for its arguments, but a kfunc takes at most 12
int call_kfunc(__int128 x) { int kfunc(__int128, __int128, __int128, __int128, __int128, __int128, int) __attribute__((section(".ksyms"))); return kfunc(x, x, x, x, x, x, 1); }

// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: 'wide' returns more than 64 bits, but a program keeps
__attribute__((section("xdp"))) __int128 wide(long x) { return x; }

// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: 'variadic' is variadic, but a global function{{.*}}make it static
int variadic(int count, ...) { return count; }

int takes_struct(struct large), takes_any(int, ...);
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: 'takes_struct' takes a struct of more than 16 bytes by value, but a function outside this file
int pass_struct(struct large *p) { return takes_struct(*p); }
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: 'takes_any' needs 7 registers
int pass_seven(void) { return takes_any(1, 2, 3, 4, 5, 6, 7); }

// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: a BPF program cannot read its return address
void *return_address(void) { return __builtin_return_address(0); }
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: a BPF program has no frame address
void *frame_address(void) { return __builtin_frame_address(0); }
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: BPF has no cycle counter
long cycles(void) { return __builtin_readcyclecounter(); }

void use(void *);
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: a BPF stack frame has a fixed size{{.*}}within 512 bytes
void unbounded(unsigned length) { use(__builtin_alloca(length)); }

// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: BPF has no atomic 'nand'
void nand(int *p) { for (int i = 0; i < 4; i++) __atomic_fetch_nand(p + i, 5, __ATOMIC_RELAXED); }
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: this 1-byte atomic operation must work on the 4-byte word around it
void byte(char *p) { __sync_fetch_and_or(p, 1); }
void aligned_byte(char *p) { __sync_fetch_and_or((char *)__builtin_assume_aligned(p, 4) + 1, 1); }

// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: BPF has no math library to supply 'fma'
double fused(double x, double y) { return __builtin_elementwise_fma(x, y, y); }
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: BPF has no math library to supply 'pow'
double power(double x) { return __builtin_pow(x, x); }
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: BPF has no math library to supply 'lgammaf'
float gamma(float x) { return __builtin_lgammaf(x); }
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: BPF has no math library to supply 'ldexp'
double scale(double x, int n) { return __builtin_ldexp(x, n); }
// CHECK: errors.c:[[#@LINE+1]]:{{.*}} error: BPF has no library for complex numbers
void square(_Complex double *z) { *z *= *z; }
