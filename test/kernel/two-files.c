// What one file assumes of another holds once they are linked, though they are
// for different CPUs. Each program returns 7.
//
// RUN: %bpf-cc -mcpu=v3 -DLIBRARY %s > %t.library.o
// RUN: %bpf-cc -mcpu=v2 %s > %t.main.o
// RUN: bpf-link %t.main.o %t.library.o -o %t.o
// RUN: kernel-run --from 6.1 --returns 7 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct rule {
  int id;
  char name[];
};

extern struct rule rule;
extern int minus_five;
int is_negative(short number);
unsigned long strnlen(const char *, unsigned long);
int ask(void);
short narrow(void);

#ifdef LIBRARY
struct rule rule = {1, "seventh"};
int minus_five = -5;

int ask(void) { return is_negative(minus_five); }
short narrow(void) { return minus_five; }
#else
int is_negative(short number) { return number < 0 ? 7 : 1; }

SEC("xdp") int short_argument(void *ctx) { return ask(); }
SEC("xdp") int short_result(void *ctx) { return narrow() < 0 ? 7 : 1; }
SEC("xdp") int flexible_array(void *ctx) { return strnlen(rule.name, 8); }
#endif
