// Linux 6.1 forgets the outcome of a test of a ring buffer's record, and of a
// flag that has been spilled.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off -mcpu=v3 %s | kernel-run --returns 1
// RUN: %bpf-cc -mllvm -bpf-verify=off -mcpu=v2 %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} events SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, long);
} totals SEC(".maps");

int wanted = 1;
long times[6];

SEC("tc") int record(void *ctx) {
  long *event = bpf_ringbuf_reserve(&events, 8, 0);
  if (event)
    *event = 5;
  for (int i = 0; i < 6; i++)
    times[i] = bpf_ktime_get_ns();
  if (event)
    bpf_ringbuf_submit(event, 0);
  return bpf_ringbuf_query(&events, BPF_RB_AVAIL_DATA) != 0;
}

SEC("tc") int flag(void *ctx) {
  int counts = wanted;
  __u32 key = 0;
  long *total = 0, now[6];
  if (counts && !(total = bpf_map_lookup_elem(&totals, &key)))
    return 0;
#pragma unroll
  for (int i = 0; i < 6; i++)
    now[i] = bpf_ktime_get_ns();
#pragma unroll
  for (int round = 0; round < 3; round++)
#pragma unroll
    for (int i = 0; i < 6; i++)
      times[i] += now[i] ^ bpf_get_prandom_u32();
  return counts ? ++*total != 0 : 2;
}

_Bool enabled = 1;

// To the verifier, a `bool` in memory is any byte.
SEC("tc") int boolean(void *ctx) {
  _Bool counts = enabled;
  __u32 key = 0;
  long *total = 0;
  if (counts && !(total = bpf_map_lookup_elem(&totals, &key)))
    return 0;
  for (int i = 0; i < 6; i++)
    times[i] = bpf_ktime_get_ns();
  if (counts)
    ++*total;
  return 1;
}
