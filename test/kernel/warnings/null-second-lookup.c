// The lookup repeated after inserting a missing element is not checked.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct io {
  __u64 calls, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, struct io);
} usage SEC(".maps");

static __always_inline struct io *get_or_create(__u32 pid) {
  struct io zero = {}, *io = bpf_map_lookup_elem(&usage, &pid);

  if (io)
    return io;
  bpf_map_update_elem(&usage, &pid, &zero, BPF_NOEXIST);
  return bpf_map_lookup_elem(&usage, &pid);
}

SEC("fentry/vfs_write")
int BPF_PROG(on_write, void *file, const char *buf, __u64 count) {
  struct io *io = get_or_create(bpf_get_current_pid_tgid() >> 32);

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'io' may be null here
  __sync_fetch_and_add(&io->bytes, count);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
