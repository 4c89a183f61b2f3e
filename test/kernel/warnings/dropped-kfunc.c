// The newest kernel has no such function, but that is not the program's bug.
//
// RUN: %warns
// RUN: %rejected --libbpf current

// Older headers lack the type.
#define bpf_wq unused_wq
#include <linux/bpf.h>
#undef bpf_wq

#include <bpf/bpf_helpers.h>

struct bpf_wq {
  __u64 opaque[2];
};
extern int bpf_wq_set_callback_impl(struct bpf_wq *,
                                    int (*)(void *, int *, void *), unsigned,
                                    void *) __ksym;

static int work(void *map, int *key, void *value) { return 0; }

SEC("tc") int schedule(void *ctx) {
  long queue[2] = {};
  // CHECK: [[#@LINE+1]]:{{[0-9]+}}: warning: {{.*}} needs a pointer to a work item
  return bpf_wq_set_callback_impl((void *)queue, work, 0, 0);
}

char LICENSE[] SEC("license") = "GPL";
