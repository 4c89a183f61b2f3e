// A callback leaves a pointer into its context, so that variable shares its
// place with no other.
//
// RUN: %bpf-cc %s > %t.o
// RUN: bpf-run %t.o | FileCheck %s
// CHECK: test returns 742

static long (*const loop)(unsigned, void *, void *, long) = (void *)181;
static long (*const copy)(void *, unsigned, const void *) = (void *)113;

struct search {
  char *hit;
  char text[200];
};
char first[4] = {7}, second[16] = {42};

static long visit(unsigned long index, struct search *search) {
  search->hit = search->text;
  return 1;
}

long test(void) {
  struct search search = {};
  copy(search.text, 4, first);
  loop(1, visit, &search, 0);
  char *hit = search.hit;
  char tail[200] = {};
  copy(tail, 16, second);
  return *hit * 100 + tail[0];
}
