// A bug after a read of the context, of whose type the program has an excerpt.
//
// RUN: %warns
// RUN: %rejected

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct trace_event_raw_sys_enter {
  char ent[8];
  long id;
} __attribute__((preserve_access_index));

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, long);
  __type(value, long);
} counts SEC(".maps");

SEC("tracepoint/raw_syscalls/sys_enter")
int count(struct trace_event_raw_sys_enter *ctx) {
  long id = ctx->id, *calls = bpf_map_lookup_elem(&counts, &id);
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'calls' may be null here
  ++*calls;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
