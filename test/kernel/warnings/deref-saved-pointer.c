// A user pointer saved in a map at entry is dereferenced on return.
//
// RUN: %warns
// RUN: %rejected
#define __TARGET_ARCH_x86
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct call {
  const char *buf;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u64);
  __type(value, struct call);
} calls SEC(".maps");

__u64 gets;

SEC("uretprobe")
int BPF_KRETPROBE(read_done, int n) {
  __u64 id = bpf_get_current_pid_tgid();
  struct call *c = bpf_map_lookup_elem(&calls, &id);

  if (!c)
    return 0;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'c' is a number, not a pointer that can be followed
  if (n > 0 && c->buf[0] == 'G')
    gets++;
  bpf_map_delete_elem(&calls, &id);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
