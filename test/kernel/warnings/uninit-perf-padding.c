// The padding after pid goes to user space uninitialised.
//
// RUN: %warns
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct event {
  __u32 pid;
  __u64 when;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
  __uint(key_size, 4);
  __uint(value_size, 4);
} events SEC(".maps");

SEC("kprobe/do_exit")
int on_exit(void *ctx) {
  struct event e;

  e.pid = bpf_get_current_pid_tgid() >> 32;
  e.when = bpf_ktime_get_ns();
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the padding after 'e.pid' is never set, and is sent to user space
  bpf_perf_event_output(ctx, &events, BPF_F_CURRENT_CPU, &e, sizeof(e));
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
