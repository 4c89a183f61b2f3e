// Before Linux 6.8 the verifier decides a jump only if the number that it knows
// is on the right. The map is not created, so it must decide these.
//
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --uncreated optional_ --returns 7
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --uncreated optional_ --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} optional_events SEC(".maps");

const volatile __u64 limit = 100;
__u64 size = 7;

SEC("tc") int prog(void *ctx) {
  __u64 low = size & 15;
  if (limit < low)
    bpf_ringbuf_query(&optional_events, 0);
  return low;
}

char LICENSE[] SEC("license") = "GPL";
