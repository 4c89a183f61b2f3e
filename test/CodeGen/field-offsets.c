// The addresses of fields, which the optimizer takes out of the loop, get no
// registers or spills of their own.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s --implicit-check-not=r10

static void *(*lookup)(void *, void *) = (void *)1;
static long (*fill)(void *, int) = (void *)16;

#define EACH(f) f(a) f(b) f(c) f(d) f(e) f(g)
#define DECLARE(name) long name;
#define COUNT(name) fill(&v->name, 8), v->name++;

struct value {
  long first;
  EACH(DECLARE)
};

// CHECK: *(u64 *)([[BASE:r[0-9]]] + 8) =
// CHECK: *(u64 *)([[BASE]] + 48) =
void count(void *map, void *key) {
  struct value *v = lookup(map, key);
  if (v)
    while (fill(v, 8)) {
      EACH(COUNT)
    }
}
