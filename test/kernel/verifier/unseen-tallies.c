// The verifier needs jumps for these sums, where the model does not see them.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

struct task_struct {
  char comm[16];
} __attribute__((preserve_access_index));

__u64 watched[40];
__u32 marks[40], result;
char buffer[256] SEC(".data.buffer");

SEC("tp_btf/sched_wakeup") int last_letter(__u64 *arguments) {
  struct task_struct *task = (void *)arguments[0];
  int length = 0;
#pragma nounroll
  for (int i = 0; i < 15; i++)
    length += task->comm[i] != 0;
  result = length ? task->comm[length - 1] : 0;
  return 0;
}

static __noinline void count(__u64 task) {
  int matches = 0;
  for (int i = 0; i < 40; i++)
    matches += watched[i] == task;
  result = matches;
}

SEC("tp_btf/sched_wakeup") int passed_pointer(__u64 *arguments) {
  count(arguments[0]);
  return 0;
}

SEC("tc") int rest_of_buffer(void *ctx) {
  __u32 used = 0;
  for (int i = 0; i < 8; i++)
    used += marks[i] != 0;
  bpf_probe_read_kernel(buffer + used * 32, 256 - used * 32, 0);
  return 0;
}

SEC("cgroup_skb/ingress") int any_mark(struct __sk_buff *skb) {
  int allowed = 0;
#pragma nounroll
  for (int i = 0; i < 40; i++)
    allowed |= marks[i] == skb->mark;
  return allowed;
}
