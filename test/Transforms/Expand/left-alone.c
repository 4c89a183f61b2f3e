// What needs no expansion, or cannot be helped by one, stays as it is.
//
// RUN: clang --target=bpf -O2 -S -emit-llvm %s -o - | opt -S -o %t.ll
// RUN: opt -passes=bpf-expand -codegen-opt-level=2 -S < %t.ll | diff %t.ll -

#define NOINLINE static __attribute__((noinline))

struct block {
  long words[128];
};
void copy(struct block *to, struct block *from) { *to = *from; }
int same(const char *a, const char *b) { return !__builtin_memcmp(a, b, 16); }

// The kernel's own function, not the C library's.
extern unsigned long strlen(const char *) __attribute__((section(".ksyms")));
long measure(const char *text) { return strlen(text); }

int call_foreign(int (*f)(int)) { return f(1) + 1; }

NOINLINE int endless(int *p) {
  return *p ? endless(p + 1) * endless(p + 2) : 1;
}
int recurse(int *p) { return endless(p); }

// Both buffers are in use at once, so the verifier is right to refuse them.
NOINLINE int inner(void) {
  volatile char buffer[300] = {};
  return buffer[7];
}
int outer(void) {
  volatile char buffer[300] = {};
  return inner() + buffer[9];
}

// A tail call that succeeds returns from the function that makes it.
NOINLINE long leave(void *ctx, void *map) {
  char buffer[300];
  ((long (*)(void *, int))16)(buffer, 300);
  return ((long (*)(void *, void *, int))12)(ctx, map, buffer[0]);
}
long dispatch(void *ctx, void *map) {
  {
    char buffer[300];
    ((long (*)(void *, int))16)(buffer, 300);
  }
  return leave(ctx, map) + 1;
}

int atomics(int *p) {
  return __sync_fetch_and_add(p, 1) + __atomic_load_n(p, __ATOMIC_RELAXED);
}
