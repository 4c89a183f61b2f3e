// An error return skips discarding the reservation.
//
// RUN: %warns
// RUN: %rejected
#define __TARGET_ARCH_x86
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct line {
  char text[80];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} lines SEC(".maps");

SEC("uretprobe")
// CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: a reference is still held at the end of 'readline_done'
int BPF_KRETPROBE(readline_done, const char *ret) {
  struct line *l = bpf_ringbuf_reserve(&lines, sizeof(*l), 0);

  if (!l)
    return 0;
  if (bpf_probe_read_user_str(l->text, sizeof(l->text), ret) < 0)
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: note: the program leaves here
    return 0;
  bpf_ringbuf_submit(l, 0);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
