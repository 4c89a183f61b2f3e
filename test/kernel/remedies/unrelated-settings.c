// A number that one setting is compared with says nothing of another. With a
// million rounds this loop would need a callback, and get a warning.
//
// RUN: %bpf-cc %s 2> %t.said > %t.o
// RUN: count 0 < %t.said
// RUN: kernel-run --returns 120 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, long);
} sums SEC(".maps");

const volatile __u32 rounds = 16, least_time = 0, uses_map = 0;
int key, slow_runs;

SEC("xdp") int sum_bytes(struct xdp_md *ctx) {
  __u8 *at = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  long sum = 0, *kept = 0;
  if (uses_map && !(kept = bpf_map_lookup_elem(&sums, &key)))
    return 0;
  if (least_time > 1000000)
    slow_runs++;
  for (__u32 i = 0; i < rounds && at + 1 <= end; i++)
    sum += *at++;
  if (uses_map)
    *kept += sum;
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
