// A ring buffer reservation is handed to a static function without a null check.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct event {
  __u64 when;
  __u32 pid, uid;
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} events SEC(".maps");

static __noinline void stamp(struct event *e) {
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'e' may be null here
  e->when = bpf_ktime_get_ns();
  e->pid = bpf_get_current_pid_tgid() >> 32;
  e->uid = bpf_get_current_uid_gid();
}

SEC("tracepoint/sched/sched_process_exit")
int on_exit(void *ctx) {
  struct event *e = bpf_ringbuf_reserve(&events, sizeof(*e), 0);

  stamp(e);
  bpf_ringbuf_submit(e, 0);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
