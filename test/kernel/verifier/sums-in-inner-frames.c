// Linux 5.10 books `index += pointer` to the outermost frame, and then deletes
// a live branch. However the pointer arrives, it must be the first operand.
//
// RUN: %bpf-cc %s | kernel-run --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct state {
  __u64 *words, count;
};
struct pair {
  __u64 index, value;
};

static __noinline int by_state(struct state *s, __u32 i) {
  __u64 *words = s->words;
  words[i & 1] = 7;
  s->count++;
  return words[2];
}

__hidden __noinline int by_hidden(__u64 *words, __u32 i) {
  words[i & 1] = 7;
  return words[2];
}

static __noinline int by_pair(struct pair p, __u64 *words) {
  words[p.index & 1] = p.value | 1;
  return words[2]++;
}

static __noinline int at_offset(char *bytes, struct pair p) {
  *(__u64 *)(bytes + p.index) = p.value | 1;
  return ((__u64 *)bytes)[2]++;
}

static __noinline int by_number(unsigned long address, __u32 i) {
  *(__u64 *)(address + (i & 1) * 8) = 7;
  return i;
}

#define PROGRAM(name, ...)                                                     \
  static __noinline int name##_frame(__u32 n) {                                \
    __u64 words[3] = {0}, *p = words;                                          \
    __VA_ARGS__;                                                               \
    return words[0] || words[1] ? 2 : 1;                                       \
  }                                                                            \
  SEC("tc") int name(struct __sk_buff *skb) { return name##_frame(skb->len); }

PROGRAM(loaded, if (by_state(&(struct state){p, 0}, n)) return 3)
PROGRAM(hidden, by_hidden(p, n))
PROGRAM(after_struct, by_pair((struct pair){n, n * 3}, p))
PROGRAM(before_struct, at_offset((char *)p, (struct pair){n & 8, n * 3}))
PROGRAM(number, by_number((long)p, n))
PROGRAM(assembly_with_index, __u64 i = n & 8;
        asm volatile("" : "+r"(i), "+r"(p)); *(__u64 *)((char *)p + i) = 7;
        p[2] = n; barrier())
PROGRAM(assembly, barrier_var(p); p[n & 1] = 7; p[2] = n; barrier())

char LICENSE[] SEC("license") = "GPL";
