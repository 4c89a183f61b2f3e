// For programs in assembly, which no change of the compiler alters.
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

/// Label 9 returns.
#define PROGRAM_IN(section, name, body)                                        \
  SEC(section) __attribute__((naked)) int name(void) {                         \
    asm volatile(body "9: r0 = 0; exit;");                                     \
  }
#define PROGRAM(name, body) PROGRAM_IN("tc", name, body)

#define MAP(kind, name, held)                                                  \
  struct {                                                                     \
    __uint(type, BPF_MAP_TYPE_##kind);                                         \
    __uint(max_entries, 1);                                                    \
    __type(key, int);                                                          \
    __type(value, held);                                                       \
  } name SEC(".maps")

/// Each leaves its result in r0.
#define UNKNOWN "call 7;"
#define LOOK_UP(map)                                                           \
  "r1 = 0; *(u64 *)(r10 - 64) = r1; r2 = r10; r2 += -64; r1 = " #map " ll;"    \
  "call 1; if r0 == 0 goto 9f;"

/// Enough jumps and instructions for the next prune point to keep its state.
#define PAUSE "r5 = 0; r5 = 0; r5 = 0; r5 = 0; r5 = 0; goto +0; goto +0;"

char LICENSE[] SEC("license") = "GPL";
