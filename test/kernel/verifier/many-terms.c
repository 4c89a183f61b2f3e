// The optimizer computes every term before it combines any. Beside a large
// buffer there is no room to spill them.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 1
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define FOUR(F, n) F((n)) F((n + 1)) F((n + 2)) F((n + 3))
#define EACH(F)                                                                \
  FOUR(F, 0) FOUR(F, 4) FOUR(F, 8) FOUR(F, 12) FOUR(F, 16) FOUR(F, 20)

__u32 options = 8, words[24] = {1};
volatile __u32 ports[24] = {1};

#define PROGRAM(name, F)                                                       \
  SEC("tc") int name(struct __sk_buff *skb) {                                  \
    char note[480];                                                            \
    bpf_skb_load_bytes(skb, 0, note, sizeof(note));                            \
    __u32 in = options, out = 0;                                               \
    EACH(F)                                                                    \
    return out + note[sizeof(note) - 1];                                       \
  }

#define MOVE_FLAG(n)                                                           \
  if (in & 1u << (n * 7 + 3) % 31)                                             \
    out |= 1u << n;
PROGRAM(flags, MOVE_FLAG)

#define ADD_PRODUCT(n) out += words[n] * (2 * n + 1);
PROGRAM(products, ADD_PRODUCT)

#define MIX(n) out ^= ports[n] << n;
PROGRAM(ordered_loads, MIX)

char LICENSE[] SEC("license") = "GPL";
