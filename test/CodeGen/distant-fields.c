// The address of a field is computed at the call that takes it, not kept across
// earlier ones.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s --implicit-check-not=r10

// CHECK-COUNT-7: call use

void use(void *);

void fields(char *record) {
  char *a = record + 8, *b = record + 16, *c = record + 24, *d = record + 32,
       *e = record + 40, *f = record + 48;
  use(a), use(b), use(c), use(d), use(e), use(f), use(record);
}
