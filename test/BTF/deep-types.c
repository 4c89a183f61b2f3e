// The kernel gives up on types that it has to follow more than 32 levels down.
// RUN: %bpf-cc %s | kernel-run --returns 5

#define WRAP1(T)                                                               \
  struct {                                                                     \
    const T inner[1];                                                          \
  }
#define WRAP4(T) WRAP1(WRAP1(WRAP1(WRAP1(T))))
#define WRAP16(T) WRAP4(WRAP4(WRAP4(WRAP4(T))))

typedef struct late {
  WRAP16(WRAP16(long)) deep;
} late_t;
struct {
  late_t *only_declared_so_far;
} pointer;
late_t value;

union {
  int plain;
  WRAP16(WRAP16(WRAP16(int))) deep;
} nested = {5};

__attribute__((section("xdp"))) int prog(void *ctx) { return nested.plain; }
