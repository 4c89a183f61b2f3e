// Tables whose pointers meet numbers, or other memory.
//
// RUN: difftest compare %s --kernel 6.12,5.10 --cpu v3 --opt O0,O2

#include "Inputs/program.h"

static const char text[] = "hello, world";
static const struct span {
  const char *begin;
  int has_end;
  union {
    const char *end;
    long length;
  };
} spans[3] = {{text, 1, {.end = text + 5}},
              {text + 7, 0, {.length = 4}},
              {text + 2, 1, {.end = text + 9}}};

volatile unsigned two = 2, no;

PROGRAM(test_distance) {
  unsigned i = two;
  if (i > 2 || !spans[i].has_end)
    return 0;
  return spans[i].end - spans[i].begin;
}

static const char *const defaults[4] = {"a", "b", "c", "d"};
const char *current[5];

PROGRAM(test_overlap) {
  const char *volatile *entries = current;
  for (long i = 0; i < 5; i++)
    entries[i] = (const char *)(i + 1);
  __builtin_memmove(current + 1, no ? defaults : current, sizeof(defaults));
  return (long)entries[(two + 1) & 3];
}

union entry {
  const char *text;
  long number;
};
static const union entry entries[] = {
    {.text = "A"}, {.number = 5}, {.text = "B"}, {.text = "C"}};
char before[2] = "X", after[2] = "Y";

static NOINLINE void set(union entry *e, const char *text) { e->text = text; }

PROGRAM(test_changed_since) {
  union entry local;
  set(&local, before);
  const char *text = (no ? &entries[two & 3] : &local)->text;
  set(&local, after);
  return *text;
}

struct name {
  const char *text;
} real;
extern struct name other __attribute__((alias("real")));
static const struct name names[] = {{"A"}, {"B"}};

PROGRAM(test_alias) {
  const struct name *n = no ? &names[two & 1] : &other;
  return n->text == 0;
}
