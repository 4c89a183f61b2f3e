// The uid field of an event is never set.
//
// RUN: %warns
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct event {
  __u32 pid, uid;
  char comm[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
  __uint(key_size, 4);
  __uint(value_size, 4);
} events SEC(".maps");

SEC("tracepoint/sched/sched_process_fork")
int on_fork(void *ctx) {
  struct event e;

  e.pid = bpf_get_current_pid_tgid() >> 32;
  bpf_get_current_comm(e.comm, sizeof(e.comm));
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'e.uid' is never set, and is sent to user space
  bpf_perf_event_output(ctx, &events, BPF_F_CURRENT_CPU, &e, sizeof(e));
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
