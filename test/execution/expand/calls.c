// Calls that do not fit the kernel's convention, calls through pointers and
// tables of pointers mean what they do natively.
//
// RUN: difftest compare %s --cpu v1,v4

#include "Inputs/operands.h"
#include <stdarg.h>

#define NOINLINE static __attribute__((noinline))

volatile int one = 1, minus_two = -2;

NOINLINE u64 many(signed char a, u128 b, short c, u128 d, const volatile int *e,
                  _Bool f, float g, signed char h) {
  return mix(mix(mix(a, fold(b)), mix(c, fold(d))), mix(*e + f, (s64)g + h));
}

u64 test_many_arguments(void) {
  u128 wide = wide_pattern();
  return many(minus_two, wide, minus_two, ~wide, &one, one, one * 9.5f,
              minus_two) ^
         many(one, 5, 7, wide, &minus_two, 0, -3, 4);
}

struct large {
  u64 words[5];
};

NOINLINE struct large rotate(struct large value, int a, int b, int c, int d) {
  value.words[a] += value.words[b] * c + d;
  return value;
}

u64 test_structs(void) {
  struct large first = {{1, 2, 3, 4, 5}};
  struct large second =
      rotate(rotate(first, one, 4, 3, 2), 0, one, minus_two, 1);
  return mix(mix(first.words[1], second.words[1]), second.words[0]);
}

NOINLINE u128 square(u128 x) { return x * x; }
u64 test_wide_result(void) { return fold(square(square(wide_pattern()))); }

NOINLINE u64 read_list(const char *format, va_list list) {
  u64 sum = 0;
  for (; *format; format++)
    sum = mix(sum, *format == 'i'   ? (u64)va_arg(list, int)
                   : *format == 'l' ? va_arg(list, u64)
                   : *format == 'd' ? (u64)va_arg(list, double)
                   : *format == 's' ? va_arg(list, struct large).words[3]
                                    : (u64)*va_arg(list, const char *));
  return sum;
}

NOINLINE u64 read_twice(const char *format, ...) {
  va_list list, copy;
  va_start(list, format);
  va_copy(copy, list);
  u64 sum = read_list(format, list) * 3;
  sum += read_list(format, copy);
  va_end(copy);
  va_end(list);
  return sum;
}

u64 test_variadic(void) {
  struct large value = {{1, 2, 3, one + 8}};
  return read_twice("") +
         read_twice("ildspii", minus_two, 1ULL << 40, 7.5, value, "x", one, 3);
}

NOINLINE int twice(int x) { return 2 * x; }
NOINLINE int negate(int x) { return -x; }
NOINLINE int cube(int x) { return x * x * x; }
NOINLINE int apply(int (*f)(int), int x) { return f ? f(x) : x; }
NOINLINE int (*pick(int i))(int) { return i > 0 ? twice : cube; }
int (*current)(int) = negate;

u64 test_function_pointers(void) {
  u64 sum = mix(apply(twice, one), apply(0, 5));
  sum = mix(sum, apply(pick(minus_two), minus_two));
  sum = mix(sum, current(one));
  current = pick(one);
  return mix(sum, apply(current, 21) + (current == twice) + (current == cube));
}

struct entry {
  int code;
  const char *name;
  int (*handler)(int);
  const char *const *aliases;
};
static const char *const first_aliases[] = {"p", "q"}, *const second_aliases[] =
                                                           {"r", "s"};
static const struct entry entries[] = {{3, "add", twice, first_aliases},
                                       {5, "neg", negate, second_aliases},
                                       {8, "pow", cube, first_aliases},
                                       {0}};

NOINLINE const struct entry *find(int code) {
  for (const struct entry *e = entries; e->name; e++)
    if (e->code == code)
      return e;
  return 0;
}

u64 test_tables(void) {
  u64 sum = 0;
  for (int code = one; code < 10; code++) {
    const struct entry *e = find(code);
    if (!e)
      continue;
    struct entry copy = *e;
    sum = mix(sum, e->name[one] + copy.handler(code) + *e->aliases[code & one]);
  }
  return sum;
}

static u64 fibonacci(unsigned n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
u64 test_bounded_recursion(void) {
  return fibonacci(one * 5 & 7) * 100 + fibonacci(9);
}
u64 test_unbounded_recursion(void) { return fibonacci(one * 6); }

u64 test_computed_goto(void) {
  static void *const labels[] = {&&increment, &&shift, &&stop};
  static const volatile char code[] = {0, 1, 0, 0, 1, 2};
  u64 value = 0, at = 0;
increment:
  value++;
  goto *labels[(int)code[at++]];
shift:
  value <<= 3;
  goto *labels[(int)code[at++]];
stop:
  return value;
}

struct empty {};
struct unwritten {
  long words[2];
};
u64 noted;

// The optimizer sees that these need no room for their results.
__attribute__((noinline)) struct empty note_empty(u64 number) {
  noted += number;
  return (struct empty){};
}
__attribute__((noinline)) struct unwritten note_unwritten(u64 number) {
  struct unwritten result;
  noted += number;
  return result;
}
u64 test_unwritten_results(void) {
  note_empty(one);
  note_unwritten(one * 10);
  return noted;
}

NOINLINE u64 sum_parts(int count, ...) {
  va_list list;
  va_start(list, count);
  _Complex long number = va_arg(list, _Complex long);
  va_end(list);
  return __real__ number * 100 + __imag__ number + count;
}
u64 test_variadic_complex(void) {
  _Complex long number;
  __real__ number = one;
  __imag__ number = one * 7;
  return sum_parts(one, number);
}
