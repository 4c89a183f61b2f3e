// Loads give what the helper gives, from good addresses and from bad ones.
//
// RUN: clang --target=bpf -O2 -g -S -o - %s -mllvm -bpf-min-kernel=6.2 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LOADS
// RUN: clang --target=bpf -O2 -g -S -o - %s -mllvm -bpf-min-kernel=6.1 \
// RUN:   | FileCheck %s --implicit-check-not=bpf_rdonly_cast
// RUN: clang --target=bpf -O2 -g -S -o - %s -mllvm -bpf-min-kernel=6.2 \
// RUN:   -mllvm -bpf-keep-probe-reads | FileCheck %s --implicit-check-not=bpf_rdonly_cast
// RUN: %bpf-cc -Werror -mllvm -bpf-min-kernel=6.2 %s \
// RUN:   | kernel-run --from 6.2 --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

struct task_struct {
  int pid, tgid;
  struct task_struct *group_leader;
} __attribute__((preserve_access_index));

// CHECK-LABEL: chain:
// LOADS-NOT: call 113
// LOADS: call bpf_rdonly_cast
// LOADS-NOT: call 113
// CHECK: exit
SEC("tc") int chain(void *ctx) {
  struct task_struct *task = (void *)bpf_get_current_task();
  return BPF_CORE_READ(task, group_leader, pid) ==
         bpf_get_current_pid_tgid() >> 32;
}

long status;
// Null, a user's, not canonical, a hole, the vsyscall page, and the last bytes.
volatile __u64 bad[] = {
    0, 0x400000, 1ULL << 60, 0xffff800000000000, 0xffffffffff600000, -3ULL};

// A read whose status is used stays a call.
#define AGREES(type, address)                                                  \
  ({                                                                           \
    type loaded = 1, copied = 2;                                               \
    bpf_probe_read_kernel(&loaded, sizeof(type), address);                     \
    status += bpf_probe_read_kernel(&copied, sizeof(type), address);           \
    loaded == copied;                                                          \
  })

// CHECK-LABEL: agree:
// LOADS: call bpf_rdonly_cast
// CHECK: call 113
static __noinline int agree(void *address) {
  return AGREES(__u8, address) & AGREES(__u16, address) &
         AGREES(__u32, address) & AGREES(__u64, address);
}

SEC("tc") int addresses(void *ctx) {
  struct task_struct *task = (void *)bpf_get_current_task();
  int all = agree(&task->pid) & agree((char *)&task->pid + 1) & !status;
  for (int i = 0; i < 6; i++)
    all &= agree((void *)bad[i]);
  return all && status;
}
