// A sum that starts as zero, for the loop and for the way around it, takes one
// register or slot, not two. Here twelve sums need at most 96 bytes.
//
// RUN: clang --target=bpf -O2 -S -o - %s \
// RUN:   | FileCheck %s --implicit-check-not='r10 - {{1[0-9][0-9]}}'

// CHECK: call next

long *next(void), out[12];

void sum(void) {
  long sums[12] = {};
  for (long *row; (row = next());)
    for (int i = 0; i < 12; i++)
      sums[i] += row[i];
  for (int i = 0; i < 12; i++)
    out[i] = sums[i];
}
