// One check of the packet's end stands for a later one only if no packet can
// tell. Each program runs on packets that end before, between and after them.
//
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s
// RUN: %bpf-cc %s > %t.o
// DEFINE: %{bytes} = 000102030405060708090a0b0c0d0e0f
// DEFINE: %{run} = kernel-run %t.o --packet
// RUN: %{run} %{bytes} --returns 2
// RUN: %{run} %{bytes}10111213 --returns 2 --program same_end
// RUN: %{run} %{bytes}10111213 --returns 3 --program other_end
// RUN: %{run} %{bytes}10111213 --returns 19 --program needs_less
// RUN: %{run} %{bytes}10111213 --program counts --globals \
// RUN:   | FileCheck %s --check-prefix=COUNTED
// RUN: %{run} %{bytes}%{bytes} --returns 15 --program same_end
// RUN: %{run} %{bytes}%{bytes} --returns 15 --program other_end

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define PROGRAM(name, between, too_short)                                      \
  SEC("xdp") int name(struct xdp_md *ctx) {                                    \
    __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;  \
    if (data + 20 > end || data[12] != 12)                                     \
      return 2;                                                                \
    between;                                                                   \
    if (data + 32 > end)                                                       \
      return too_short;                                                        \
    return data[31];                                                           \
  }

// CHECK-LABEL: same_end:
// CHECK: += 32
// CHECK: if r
// CHECK-NOT: {{if r|\+=}}
// CHECK: exit
PROGRAM(same_end, , 2)

// The second address is made from the first.
// CHECK-LABEL: other_end:
// CHECK: [[PAST:r[0-9]]] += 20
// CHECK: [[PAST]] += 12
PROGRAM(other_end, , 3)

PROGRAM(needs_less, if (data[13] == 13) return data[19], 2)

// COUNTED: .bss{{.*}}07
__u8 count;
PROGRAM(counts, count += 7, 2)

char LICENSE[] SEC("license") = "GPL";
