// An update is retried until it succeeds, with no limit.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 128);
  __type(key, __u32);
  __type(value, __u64);
} owners SEC(".maps");

SEC("fentry/vfs_fsync")
int BPF_PROG(claim) {
  __u64 id = bpf_get_current_pid_tgid();
  __u32 slot = 0;

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: this loop can come round with nothing changed
  while (bpf_map_update_elem(&owners, &slot, &id, BPF_NOEXIST))
    ;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
