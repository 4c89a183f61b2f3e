// A test stays though it cannot hold, if it shortens the range of an index.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --from 6.12

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

long table[7] SEC(".data.table");
volatile unsigned long input = 3, sink;

SEC("tc") int last_value(void *ctx) {
  unsigned long index = input;
  switch (index) {
  case 2:
    return 9;
  case 7:
    return 1;
  case 20:
    return 2;
  case 40:
    sink = 3;
    return 4;
  }
  if (index > 7)
    return 0;
  sink = 1;
  if (index == 7)
    return 5;
  sink = 2;
  return table[index];
}
