// Linux 5.10 lets no global function take a pointer. Inlining for its sake
// must leave other functions, and must not lose a program on newer kernels.
//
// RUN: %bpf-cc %s > %t.o
// RUN: kernel-run --program hooked --returns 2 %t.o
// RUN: llvm-objdump -dr --disassemble-symbols=hooked %t.o | FileCheck %s
// RUN: printf '\0\1\0\0' > %t.rodata
// RUN: llvm-objcopy --update-section .rodata=%t.rodata %t.o
// RUN: kernel-run --from 6.1 --program heavy --returns 256000 %t.o

// CHECK: R_BPF_64_32 hook

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__noinline int count(long *calls) { return calls ? ++*calls : 0; }

__noinline int hook(struct xdp_md *ctx) {
  volatile int verdict = XDP_PASS;
  return ctx ? verdict : XDP_ABORTED;
}

SEC("xdp") int hooked(struct xdp_md *ctx) {
  long calls = 0;
  return count(&calls) ? hook(ctx) : XDP_DROP;
}

const volatile __u32 cpus = 1;
__u32 load[1024];

__noinline int add_cpu(long *sum, __u32 cpu) {
  for (__u32 i = 0; sum && i < 1000; i++)
    *sum += load[(i + cpu) & 1023] + 1;
  return 0;
}

SEC("tc") int heavy(void *ctx) {
  long sum = 0;
  for (__u32 cpu = 0; cpu < cpus && cpu < 512; cpu++)
    add_cpu(&sum, cpu);
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
