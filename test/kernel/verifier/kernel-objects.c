// Variable indices into the kernel's objects, and arithmetic on their addresses.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --program indexed --returns 1
// RUN: %bpf-cc %s | kernel-run --from 6.1 --program hashed --returns 1
// RUN: %bpf-cc -mcpu=v1 -mllvm -bpf-verify=off %s > %t.o
// RUN: kernel-run --from 6.1 --program argument %t.o
// RUN: kernel-run --from 6.1 --program pointer_or_number %t.o
// RUN: kernel-run --from 6.1 --program pointer_or_error %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct task_struct {
  char comm[16];
} __attribute__((preserve_access_index));

volatile __u32 positions[] = {0, 1, 2, 15};

SEC("tc") int indexed(void *ctx) {
  struct task_struct *task = bpf_get_current_task_btf();
  char name[16];
  bpf_probe_read_kernel(name, sizeof(name), task->comm);
  int agrees = name[0] != name[1];
#pragma nounroll
  for (int i = 0; i < 4; i++) {
    __u32 at = positions[i] & 15;
    agrees &= task->comm[at] == name[at];
  }
  return agrees;
}

static __always_inline __u64 hash(__u64 key) {
  return (key * 0x9e3779b97f4a7c15) >> 32 ^ (__u32)key % 1021;
}

SEC("tc") int hashed(void *ctx) {
  return hash((__u64)bpf_get_current_task_btf()) ==
         hash(bpf_get_current_task());
}

__u64 buckets[64];

SEC("tp_btf/sched_wakeup") int argument(__u64 *ctx) {
  struct task_struct *task = (void *)ctx[0];
  buckets[(__u64)task >> 6 & 63]++;
  return 0;
}

SEC("tp_btf/sys_exit") int pointer_or_number(__u64 *ctx) {
  void *result = (void *)ctx[1];
  if ((__u64)result < 512)
    buckets[(__u64)result / 8]++;
  else
    bpf_probe_read_user(buckets, 8, result);
  return 0;
}

SEC("tp_btf/sys_exit") int pointer_or_error(__u64 *ctx) {
  void *result = (void *)ctx[1];
  if ((__u64)result >= (__u64)-64)
    buckets[~(long)result]++;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
