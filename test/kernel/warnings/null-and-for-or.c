// Two lookups are tested with && instead of ||, so one of them can still be null.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, __u64);
} started SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, __u64);
} total SEC(".maps");

SEC("kretprobe/do_sys_openat2")
int open_done(void *ctx) {
  __u32 tid = bpf_get_current_pid_tgid();
  __u64 now = bpf_ktime_get_ns();
  __u64 *t0 = bpf_map_lookup_elem(&started, &tid);
  __u64 *sum = bpf_map_lookup_elem(&total, &tid);

  if (!t0 && !sum)
    return 0;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 't0' is null here
  *sum += now - *t0;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
