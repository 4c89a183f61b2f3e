// No proof follows a pointer through assembly, so none may be claimed.
//
// RUN: %warns --implicit-check-not="seem to be enough"
// RUN: %rejected

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

long counts[4];

SEC("tc") int get(struct __sk_buff *skb) {
  long *table = counts;
  barrier_var(table);
  // CHECK: [[#@LINE+1]]:{{[0-9]+}}: warning: {{.*}} may lie outside the 32 bytes
  return table[skb->mark & 255];
}
