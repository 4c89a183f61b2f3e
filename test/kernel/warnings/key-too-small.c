// A four-byte variable is the key of a map with eight-byte keys.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u64);
  __type(value, __u64);
} inflight SEC(".maps");

SEC("kprobe/vfs_fsync")
int forget(void *ctx) {
  __u32 tid = bpf_get_current_pid_tgid();

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: '&tid' has no room on the stack for bpf_map_delete_elem()'s read of 8 bytes
  bpf_map_delete_elem(&inflight, &tid);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
