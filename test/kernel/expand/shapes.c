// Tables of pointers, variadic arguments and searches, in the shapes that are
// hard to follow.
//
// RUN: difftest compare %s --kernel all --cpu v1,v3 --cflags=-g

#include "Inputs/program.h"

union value {
  const char *text;
  long number;
};
static const struct setting {
  int is_text;
  union value value;
} settings[] = {{1, {.text = "eth0"}},
                {0, {.number = 1500}},
                {1, {.text = "lo"}},
                {0, {.number = 64}}};

static INLINE long read_setting(u32 index) {
  const struct setting *setting = &settings[index & 3];
  union value value = setting->value;
  return setting->is_text ? value.text[1] : value.number * 3;
}
TEST(union_of_pointer_and_number) {
  return read_setting(data[1]) * 1000 + read_setting(data[2]);
}

static const struct {
  long weights[3];
  const char *name;
} classes[] = {{{2, 3, 5}, "bulk"}, {{7, 11, 13}, "voice"}};
TEST(numbers_beside_pointers) {
  return classes[data[1] & 1].weights[data[5] % 3] *
         classes[data[2] & 1].name[1];
}

static const struct state {
  const struct state *next[2];
  const char *name;
} states[] = {{{&states[0], &states[1]}, "idle"},
              {{&states[2], &states[0]}, "open"},
              {{0, &states[1]}, "closed"}};
TEST(linked_entries) {
  const struct state *state = &states[0];
  u32 sum = 0;
#pragma nounroll
  for (int i = 0; i < 4 && state; i++) {
    sum = sum * 7 + state->name[0];
    state = state->next[data[i] & 1];
  }
  return sum;
}

struct label {
  const char *text;
};
static struct label never_written[] = {{"in"}, {"out"}};
static NOINLINE const struct label *find_label(u32 index) {
  return index < 2 ? &never_written[index] : 0;
}
TEST(address_returned) {
  const struct label *label = find_label(data[1]);
  return label ? label->text[1] : 0;
}

static INLINE int first_letter(u32 index) {
  struct label own = {"own"};
  BARRIER_FOR(&own);
  static const struct label shared[] = {{"left"}, {"right"}};
  const struct label *label = index & 2 ? &own : &shared[index & 1];
  BARRIER();
  return label->text[0];
}
TEST(table_or_variable) {
  return first_letter(data[1]) * 256 + first_letter(data[2]);
}

TEST(copy_of_variable_length) {
  static const char *const words[] = {"one", "two", "three", "four"};
  const char *first[4] = {"a", "b", "c", "d"};
  __builtin_memcpy(first, words, (data[2] & 3) * sizeof *words);
  return first[1][0] * 256 + first[2][0];
}

struct pair {
  int low, high;
};
struct wide {
  long low, high;
};
struct colour {
  u8 parts[3];
};
static NOINLINE long add_up(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  struct pair pair = __builtin_va_arg(list, struct pair);
  long sum = count + __builtin_va_arg(list, int);
  struct wide wide = __builtin_va_arg(list, struct wide);
  struct colour colour = __builtin_va_arg(list, struct colour);
  sum += *__builtin_va_arg(list, u8 *);
  __builtin_va_end(list);
  return sum + pair.high * 10 + wide.high * 100 + colour.parts[2] * 1000;
}
TEST(small_variadic_structs) {
  return add_up(data[1], (struct pair){data[2], data[3]}, data[4],
                (struct wide){data[5], data[6]},
                (struct colour){{data[7], data[8], data[9]}}, data + 10);
}

char assignment[16] = "key=value";
unsigned long no_limit = -1;
TEST(search_without_limit) {
  char *found = __builtin_memchr(assignment, '=', no_limit);
  return found ? found - assignment : 99;
}

TEST(last_letter_of_constant) {
  static const char path[] = "/usr/bin/env";
  const char *found = __builtin_strrchr(path, data[47]);
  return found ? found - path : 99;
}
