// A bug after the call of a kfunc that is declared weak, as in vmlinux.h.
//
// RUN: %warns
// RUN: %rejected --libbpf current

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

extern void bpf_rcu_read_lock(void) __weak __ksym;
extern void bpf_rcu_read_unlock(void) __weak __ksym;

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, long);
} counts SEC(".maps");

SEC("tc") int count(void *ctx) {
  int key = 0;
  bpf_rcu_read_lock();
  long *calls = bpf_map_lookup_elem(&counts, &key);
  // CHECK: [[#@LINE+1]]:{{[0-9]+}}: warning: 'calls' may be null here
  ++*calls;
  bpf_rcu_read_unlock();
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
