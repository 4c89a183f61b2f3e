// No loader relocates a table's addresses, so none may be read from memory.
//
// RUN: %bpf-cc %s | kernel-run --returns 1 | FileCheck %s

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile long zero, one = 1;

struct leading {
  const char *name;
  int kept, changed;
};
struct trailing {
  int changed, kept;
  const char *name;
};
static const struct leading leading[] = {
    {"ab", 1, 2}, {"cd", 3, 4}, {"ef"}, {"gh"}};
static const struct trailing trailing[] = {
    {2, 1, "ab"}, {4, 3, "cd"}, {5, 6, "ef"}, {7, 8, "gh"}};

// The optimizer leaves out of the copy what is overwritten.
#define COPY_AND_CHECK(table)                                                  \
  static __noinline int is_right_##table(volatile struct table *entry) {       \
    return entry->name && entry->kept == 1 && !entry->changed;                 \
  }                                                                            \
  SEC("tc") int copy_##table(void *ctx) {                                      \
    struct table entry = table[zero & 3], copy;                                \
    entry.changed = zero;                                                      \
    copy = entry;                                                              \
    return is_right_##table(&copy);                                            \
  }

COPY_AND_CHECK(leading)
COPY_AND_CHECK(trailing)

struct middle {
  int changed, kept;
  const char *name;
  int last[2];
};
static const struct middle middle[] = {{2, 1, "ab"}, {4, 3, "cd"}, {0}, {0}};

static __noinline void copy_out(struct middle *to, const struct middle *from) {
  struct middle entry = *from;
  entry.changed = zero;
  *to = entry;
}

static __noinline int has_name(volatile struct middle *entry) {
  return entry->name != 0;
}

SEC("tc") int through_parameters(void *ctx) {
  struct middle copy;
  copy_out(&copy, &middle[zero & 3]);
  return has_name(&copy);
}

int x, y;
static const unsigned long words[2][2] = {{0, (unsigned long)&x},
                                          {(unsigned long)&y, 0}};

// The two tests become one, of an `or`.
SEC("tc") int as_number(void *ctx) {
  long row = one, column = zero;
  return !(words[row & 1][column & 1] == 0 && column == 0);
}

int cells[32];
#define TWO(n) 0, (unsigned long)&cells[n], 0, (unsigned long)&cells[n + 1]
#define EIGHT(n) TWO(n), TWO(n + 2), TWO(n + 4), TWO(n + 6)
static const unsigned long many[] = {EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24)};

SEC("tc") int one_of_many(void *ctx) {
  volatile unsigned long upper_half = many[one & 63] >> 32;
  return upper_half != 0;
}

#define PAIR(n)                                                                \
  {0, {.number = n}}, {                                                        \
    1, { .cell = &cells[(n) % 32] }                                            \
  }
#define PAIRS(n) PAIR(n), PAIR(n + 1), PAIR(n + 2), PAIR(n + 3)
#define ROW(n) PAIRS(n), PAIRS(n + 4), PAIRS(n + 8), PAIRS(n + 12)
static const struct {
  long is_cell;
  union {
    long number;
    int *cell;
  };
} unions[] = {ROW(0), ROW(16), ROW(32), ROW(48)};

// These addresses cost nothing.
// CHECK: among_unions returns 1 ({{[0-9][0-9]}} slots
SEC("tc") int among_unions(void *ctx) {
  long index = 2 * one & 127;
  return unions[index].is_cell ? 0 : unions[index].number * 7 % 6;
}
