// A ring buffer is passed to bpf_perf_event_output.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} events SEC(".maps");

#define EMIT(ctx, e)                                                           \
  bpf_perf_event_output(ctx, &events, BPF_F_CURRENT_CPU, &(e), sizeof(e))

SEC("kprobe/do_unlinkat")
int on_unlink(void *ctx) {
  __u64 id = bpf_get_current_pid_tgid();

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: argument 2 of bpf_perf_event_output() is a BPF_MAP_TYPE_RINGBUF, which bpf_perf_event_output() does not take
  EMIT(ctx, id);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
