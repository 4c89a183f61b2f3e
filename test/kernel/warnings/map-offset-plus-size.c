// The offset is bounded by the buffer, but offset plus size is not.
//
// RUN: %warns
// RUN: %rejected
#define __TARGET_ARCH_x86
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct joined {
  char text[512];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct joined);
} scratch SEC(".maps");

SEC("uprobe")
int BPF_KPROBE(on_rename, const char *from, const char *to) {
  __u32 zero = 0;
  struct joined *j = bpf_map_lookup_elem(&scratch, &zero);
  long n;

  if (!j)
    return 0;
  n = bpf_probe_read_user_str(j->text, 384, from);
  if (n <= 0 || n >= sizeof(j->text))
    return 0;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'j->text + n' may lie outside the 512 bytes of a value of 'scratch': its offset can be 1 to 384, and bpf_probe_read_user_str()'s write of 384 bytes needs 0 to 128
  bpf_probe_read_user_str(j->text + n, 384, to);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
