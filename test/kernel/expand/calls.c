// Calls beyond the kernel's convention, calls through pointers, recursion and
// tables of pointers pass the verifier, with the BTF of the source.
//
// RUN: difftest compare %s --kernel 6.12,6.1 --cpu v1,v3 --cflags=-g

#include "Inputs/program.h"
#include <stdarg.h>

// The verifier must still know the pointer and the range of the index.
static NOINLINE u32 weigh(u32 a, u32 b, u32 c, u32 d, u32 e, const u8 *bytes,
                          u32 index) {
  return a + 3 * b + 5 * c + 7 * d + 11 * e + 13 * bytes[index];
}
TEST(seven_arguments) {
  return weigh(data[1], data[2], data[3], data[4], data[5], primes,
               data[6] & 31) *
         weigh(data[9], 1, data[7], 2, 3, data + 8, 4);
}

struct address {
  u32 words[5];
};
static NOINLINE u32 spoil(struct address copy, u32 index) {
  copy.words[index & 3] = 0;
  return copy.words[0] + copy.words[1] + copy.words[2] + copy.words[3];
}
TEST(struct_argument) {
  struct address own;
  __builtin_memcpy(&own, data + 3, sizeof own);
  return spoil(own, data[2]) ^ own.words[2];
}

struct range {
  u64 low, high;
};
static NOINLINE struct range order(u64 a, u64 b) {
  return a < b ? (struct range){a, b} : (struct range){b, a};
}
TEST(struct_result) {
  struct range both = order(data[50], data[20]);
  return both.low * 100 + both.high;
}

struct span {
  u8 *start;
  u64 length;
};
static NOINLINE struct span tail(u8 *start, u64 length) {
  return (struct span){start + 2, length - 2};
}
TEST(result_that_points_to_the_stack) {
  u8 local[4] = {data[1], data[2], data[3], data[4]};
  struct span first = tail(local, data[9]), second = tail(data, 64);
  return *first.start * 1000 + *second.start * 100 + first.length;
}

static NOINLINE unsigned __int128 bit(int index) {
  return (unsigned __int128)1 << index;
}
TEST(wide_result) { return (bit(data[35] * 2) - bit(data[50])) >> 45; }

static NOINLINE int largest(int count, ...) {
  va_list list;
  int best = 0;
  va_start(list, count);
  for (int i = 0; i < count; i++) {
    int value = va_arg(list, int);
    best = value > best ? value : best;
  }
  va_end(list);
  return best;
}
TEST(variadic) {
  return largest(2, data[8], data[3]) * 100 + largest(0) +
         largest(7, data[1], 2, data[33], 4, 5, 6, data[7]);
}

static NOINLINE int triple(int x) { return 3 * x; }
static NOINLINE int square(int x) { return x * x; }
static NOINLINE int flip(int x) { return x ^ 255; }
static NOINLINE int apply(int (*f)(int), int x) { return f(f(x)); }
static int (*const steps[])(int) = {triple, square, flip, square};
int (*hook)(int) = flip;

TEST(chosen_function) { return (data[2] > 1 ? square : triple)(data[12]); }
TEST(function_argument) {
  return apply(triple, data[2]) + apply(square, data[3]);
}
TEST(function_table) {
  int value = data[2];
  for (int i = 0; i < 3; i++)
    value = steps[data[i] & 3](value);
  return value;
}
TEST(function_variable) {
  int before = hook(data[1]);
  if (data[9])
    hook = triple;
  BARRIER();
  return before + hook(data[5]);
}

u32 hits = 40, misses = 50;
static const struct rule {
  u8 port;
  const char *name;
  u32 *counter;
} rules[] = {{7, "echo", &hits}, {22, "ssh", &misses}, {53, "dns", &hits}, {0}};
static const char *const levels[] = {"low", "middle", "high", "top"};

TEST(table_of_strings) {
  const char *level = levels[data[2] & 3];
  return level[1] * 10 + __builtin_strlen(level);
}
TEST(table_of_structs) { return ++*rules[data[5] & 1].counter; }

static NOINLINE const struct rule *find_rule(u8 port) {
  for (const struct rule *rule = rules; rule->name; rule++)
    if (rule->port == port)
      return rule;
  return 0;
}
TEST(searched_table) {
  const struct rule *rule = find_rule(data[53]);
  return rule ? rule->name[2] + *rule->counter + !find_rule(data[1]) : 0;
}
TEST(local_table) {
  const char *names[] = {"zero", "one", "two", "three"};
  return names[data[7] & 3][2];
}

static u32 merge(const u8 *bytes, int count) {
  if (count == 1)
    return *bytes;
  return merge(bytes, count / 2) * 7 ^
         merge(bytes + count / 2, count - count / 2);
}
TEST(recursion) { return merge(data + 10, 11); }

static u32 descend(const u8 *bytes, u32 at, int depth);
static NOINLINE u32 follow(const u8 *bytes, u32 at, int depth) {
  return depth == 12 || !bytes[at & 63]
             ? at
             : descend(bytes, bytes[at & 63], depth + 1) * 3 + 1;
}
static NOINLINE u32 descend(const u8 *bytes, u32 at, int depth) {
  return follow(bytes, at * 5 & 63, depth) ^ at;
}
TEST(mutual_recursion) {
  return follow(primes, data[9], 0) + follow(primes, data[3], 8);
}

static u32 fibonacci(u32 n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
TEST(recursion_with_checked_depth) {
  return data[6] > 6 ? 0 : fibonacci(data[6]);
}

TEST(computed_goto) {
  static void *const start[] = {&&all, &&some, &&few, &&none};
  u32 sum = 1;
  goto *start[data[5] & 3];
all:
  sum += data[10];
some:
  sum *= data[11];
  if (data[0])
    goto none;
few:
  sum -= data[3];
none:
  return sum;
}

#define LEVEL(name, next)                                                      \
  static NOINLINE u32 name(u32 x) { return next(x * 3) + x; }
LEVEL(level9, flip)
LEVEL(level8, level9)
LEVEL(level7, level8)
LEVEL(level6, level7)
LEVEL(level5, level6)
LEVEL(level4, level5)
LEVEL(level3, level4)
LEVEL(level2, level3)
TEST(ten_frames) { return level2(data[3]); }
