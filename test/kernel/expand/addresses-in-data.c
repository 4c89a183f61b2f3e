// No loader relocates the address of a function or a label in a variable, so it
// is a number there, whatever other uses it has. Each program returns 16.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 16
// RUN: %bpf-cc -mcpu=v4 -mllvm -bpf-min-kernel=7.0 %s \
// RUN:   | kernel-run --from 7.0 --returns 16

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char licence[] SEC("license") = "GPL";

static void on_done(void) {}
static long add(__u64 i, int *sum) { return *sum += i + 1, 0; }
static long subtract(__u64 i, int *sum) { return *sum -= i + 1, 0; }
static long (*step)(__u64, int *) = add;
int flips;

SEC("xdp") int also_callback(void *ctx) {
  int sum = 0;
  bpf_loop(3, add, &sum, 0);
  if (flips)
    step = subtract;
  step(9, &sum);
  return sum;
}

static __attribute__((used)) int twice(int x) { return 2 * x; }
static void on_close(long code) { flips = code; }

struct {
  int (*open)(int);
  void (*close)(long);
  void (*done)(void);
} operations = {twice, on_close, on_done};

SEC("xdp") int kept_and_compared(void *ctx) {
  return operations.open(3) + 10 * (operations.close == on_close);
}

SEC("xdp") int only_tested(void *ctx) { return operations.done ? 16 : 1; }

__u8 code[4] = {0, 1, 0, 2};

SEC("xdp") int table_of_labels(void *ctx) {
  static const void *const labels[] = {&&increase, &&triple, &&end};
  int value = 4, next = 0;
#define DISPATCH()                                                             \
  do {                                                                         \
    unsigned operation = code[next++ & 3];                                     \
    if (operation > 2 || next > 4)                                             \
      goto end;                                                                \
    goto *labels[operation];                                                   \
  } while (0)
  DISPATCH();
increase:
  value++;
  DISPATCH();
triple:
  value *= 3;
  DISPATCH();
end:
  return value;
}
