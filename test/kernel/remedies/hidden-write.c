// A loop that becomes a callback writes to a variable through a pointer that
// hides it. Linux 6.1 walks one round, and must not conclude what it holds. The
// unknown kfunc keeps the model from seeing that.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --libbpf current --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

extern void note_for_module(int) __weak __ksym;

char licence[] SEC("license") = "GPL";
__u8 table[256] = {1, 2, 3};
long found_at;

struct options {
  __u8 mask[8];
};

struct scan {
  unsigned long *state;
  struct options options;
};

__weak int set_defaults(struct options *options) {
  if (options)
    options->mask[0] = 255;
  return 0;
}

SEC("xdp") int search(void *ctx) {
  unsigned long seen = 0;
  struct scan scan = {&seen};
  set_defaults(&scan.options);
  for (unsigned i = 0; i < 200000; i++)
    if (table[i & 255] & scan.options.mask[0])
      *scan.state = *scan.state ? 2 : 1;
  if (note_for_module)
    note_for_module(1);
  if (seen != 2)
    return 3;
  found_at = bpf_ktime_get_ns();
  return 7;
}

SEC("xdp") int behind_barrier(void *ctx) {
  unsigned long seen = 0, *state = &seen;
  barrier_var(state);
  for (unsigned i = 0; i < 200000; i++)
    if (table[i & 255])
      *state = *state ? 2 : 1;
  if (note_for_module)
    note_for_module(1);
  if (*state != 2)
    return 3;
  found_at = bpf_ktime_get_ns();
  return 7;
}

struct tally {
  unsigned long *count, *slot;
  struct options options;
};

// What the loop does not write keeps its bounds.
SEC("xdp") int other_variable(void *ctx) {
  unsigned long count = 0, slot = table[0] & 7;
  struct tally tally = {&count, &slot};
  set_defaults(&tally.options);
  for (unsigned i = 0; i < 200000; i++)
    if (table[i & 255] & tally.options.mask[0])
      ++*tally.count;
  return 5 + table[slot];
}

// The pointer is replaced through another address of its place.
SEC("xdp") int replaced_pointer(void *ctx) {
  unsigned long first = 0, second = 0, *counters[] = {&first, &first};
  unsigned long **place = counters;
  barrier_var(place);
  *place = &second;
  for (unsigned i = 0; i < 200000; i++)
    if (table[i & 255])
      ++*counters[0];
  if (note_for_module)
    note_for_module(1);
  if (second < 5)
    return 3;
  found_at = bpf_ktime_get_ns();
  return 7;
}

SEC("xdp") int copied_pointer(void *ctx) {
  unsigned long first = 0, second[2] = {};
  struct reference {
    unsigned long *counter;
  } references[] = {{&first}, {&second[1]}}, *place = references;
  barrier_var(place);
  place[0] = place[1];
  for (unsigned i = 0; i < 200000; i++)
    if (table[i & 255])
      ++*references[0].counter;
  if (note_for_module)
    note_for_module(1);
  if (second[1] < 5)
    return 3;
  found_at = bpf_ktime_get_ns();
  return 7;
}

SEC("xdp") int computed_pointer(void *ctx) {
  unsigned long first = 0, second[2] = {};
  union reference {
    unsigned long *counter, bits;
  } references[] = {{&first}, {&second[0]}}, *place = references;
  barrier_var(place);
  place[0].bits = place[1].bits + sizeof(second[0]);
  for (unsigned i = 0; i < 200000; i++)
    if (table[i & 255])
      ++*references[0].counter;
  if (note_for_module)
    note_for_module(1);
  if (second[1] < 5)
    return 3;
  found_at = bpf_ktime_get_ns();
  return 7;
}
