// A dynptr reservation that failed is not discarded.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} samples SEC(".maps");

SEC("tracepoint/syscalls/sys_enter_sync")
int on_sync(void *ctx) {
  __u64 id = bpf_get_current_pid_tgid();
  struct bpf_dynptr d;

  if (bpf_ringbuf_reserve_dynptr(&samples, sizeof(id), 0, &d))
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: note: the program leaves here
    return 0;
  bpf_dynptr_write(&d, 0, &id, sizeof(id), 0);
  bpf_ringbuf_submit_dynptr(&d, 0);
  return 0;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: a reference is still held at the end of 'on_sync'
}

char LICENSE[] SEC("license") = "GPL";
