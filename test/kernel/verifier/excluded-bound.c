// A test stays though it cannot hold, if it shortens the range of an index.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --from 6.12

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

long table[7] SEC(".data.table");
volatile unsigned long input = 3, sink;

#define READ_BELOW_SEVEN(index)                                                \
  unsigned long index = input;                                                 \
  switch (index) {                                                             \
  case 2:                                                                      \
    return 9;                                                                  \
  case 7:                                                                      \
    return 1;                                                                  \
  case 20:                                                                     \
    return 2;                                                                  \
  case 40:                                                                     \
    sink = 3;                                                                  \
    return 4;                                                                  \
  }                                                                            \
  if (index > 7)                                                               \
    return 0;                                                                  \
  sink = 1;                                                                    \
  if (index == 7)                                                              \
    return 5;                                                                  \
  sink = 2

SEC("tc") int last_value(void *ctx) {
  READ_BELOW_SEVEN(index);
  return table[index];
}

static __noinline int get(volatile unsigned long *index) {
  return table[*index];
}

SEC("tc") int through_stack(void *ctx) {
  READ_BELOW_SEVEN(index);
  return get(&index);
}

SEC("tc") int as_limit(void *ctx) {
  READ_BELOW_SEVEN(limit);
  unsigned long index = input;
  return index > limit ? 0 : table[index];
}
