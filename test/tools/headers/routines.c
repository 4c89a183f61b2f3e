// Everything that the headers declare is supplied, and computes what it should.
// The linker would report a routine that is not.

// RUN: bpf-clang -O2 -g -Wall -Werror %s -o - | kernel-run --returns 0
// RUN: bpf-clang -O0 -g -Wall -Werror %s -o - | kernel-run --kernel 6.12 --returns 0
// RUN: bpf-clang++ -O2 -g -Wall -Werror -x c++ %s -o - | kernel-run --kernel 6.12 --returns 0

#include <arpa/inet.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM(name) __attribute__((section("socket"))) int name(void)
#define EXPECT(condition)                                                      \
  if (!(condition))                                                            \
  return __LINE__

char text[8] = "abcab", copy[16];
int minusThree = -3;
double half = 2.5;
float halfFloat = 2.5f;

PROGRAM(memory) {
  EXPECT(memset(copy, 'x', 8) == copy && copy[7] == 'x');
  EXPECT(memcpy(copy, text, 6) && !memcmp(copy, text, 6));
  EXPECT(memmove(copy + 1, copy, 4) && !bcmp(copy, "aabca", 5));
  EXPECT(memchr(text, 'b', 5) == text + 1);
  EXPECT(memrchr(text, 'b', 5) == text + 4);
  return 0;
}

PROGRAM(searches) {
  EXPECT(strlen(text) == 5 && strnlen(text, 3) == 3);
  EXPECT(strcmp(text, "abd") < 0 && !strncmp(text, "abd", 2));
  EXPECT(strchr(text, 'a') == text && strrchr(text, 'a') == text + 3);
  EXPECT(!strcasecmp(text, "ABcaB") && strncasecmp(text, "aBD", 3) < 0);
  EXPECT(strstr(text, "ca") == text + 2 && !strstr(text, "abd"));
  EXPECT(strspn(text, "ba") == 2 && strcspn(text, "xyzuvc") == 2);
  EXPECT(strpbrk(text, "cb") == text + 1 && !strpbrk(text, "x"));
  return 0;
}

PROGRAM(copies) {
  EXPECT(strcpy(copy, text) == copy && stpcpy(copy, text) == copy + 5);
  EXPECT(strncpy(copy, text, 7) == copy && stpncpy(copy, text, 7) == copy + 5);
  EXPECT(strcat(copy, text) == copy && copy[9] == 'b');
  return 0;
}

PROGRAM(integers) {
  EXPECT(abs(minusThree) == 3 && labs(minusThree) == 3 &&
         llabs(minusThree) == 3);
  EXPECT(htons(minusThree) == 0xfdff && ntohs(minusThree) == 0xfdff);
  EXPECT(htonl(minusThree) == 0xfdffffff && ntohl(minusThree) == 0xfdffffff);
  EXPECT(sizeof(uintptr_t) == sizeof(void *) && SIZE_MAX == UINT64_MAX);
  return 0;
}

#define MATHEMATICS(name, x, f)                                                \
  PROGRAM(name##Rounding) {                                                    \
    EXPECT(ceil##f(x) == 3 && floor##f(x) == 2 && trunc##f(x) == 2);           \
    EXPECT(round##f(x) == 3 && rint##f(x) == 2);                               \
    return 0;                                                                  \
  }                                                                            \
  PROGRAM(name##Others) {                                                      \
    EXPECT(fabs##f(-x) == x && copysign##f(1, -x) == -1);                      \
    EXPECT(fmin##f(x, 1) == 1 && fmax##f(x, 1) == x);                          \
    EXPECT(sqrt##f(x * 10) == 5 && fmod##f(x, 2) == 0.5f);                     \
    EXPECT(isfinite(x) && isnormal(x) && !isinf(x) && !isnan(x) &&             \
           !signbit(x));                                                       \
    EXPECT(fpclassify(x) == FP_NORMAL && isless(x, INFINITY) &&                \
           isunordered(x, NAN));                                               \
    return 0;                                                                  \
  }

MATHEMATICS(doubles, half, )
MATHEMATICS(floats, halfFloat, f)
