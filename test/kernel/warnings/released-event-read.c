// An event is read for a debug message after it was submitted.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct event {
  __u32 pid;
  char comm[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} events SEC(".maps");

SEC("lsm/bprm_check_security")
int BPF_PROG(on_exec, void *bprm) {
  struct event *e = bpf_ringbuf_reserve(&events, sizeof(*e), 0);

  if (!e)
    return 0;
  e->pid = bpf_get_current_pid_tgid() >> 32;
  bpf_get_current_comm(e->comm, sizeof(e->comm));
  bpf_ringbuf_submit(e, 0);
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'e' is used after it was released
  bpf_printk("sent %u", e->pid);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
