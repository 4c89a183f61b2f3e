// The hole between pid and address is part of the key.
//
// RUN: %warns
#define __TARGET_ARCH_x86
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct alloc {
  __u32 pid;
  __u64 addr;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 65536);
  __type(key, struct alloc);
  __type(value, __u64);
} allocs SEC(".maps");

SEC("uprobe")
int BPF_KPROBE(on_free, void *ptr) {
  struct alloc key;

  key.pid = bpf_get_current_pid_tgid() >> 32;
  key.addr = (__u64)ptr;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the padding after 'key.pid' is never set, so equal keys may not match
  bpf_map_delete_elem(&allocs, &key);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
