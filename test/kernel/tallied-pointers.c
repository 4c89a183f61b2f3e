// An argument of a tracing program is loaded as a number, but may be a pointer.
// Its comparison must stay a jump. So must those that decide a constant size.
//
// RUN: %bpf-cc -mcpu=v3 -mllvm -bpf-verify=off %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u64 known[16], matches;

SEC("tp_btf/sched_wakeup") int tally(__u64 *arguments) {
  __u64 task = arguments[0];
  unsigned count = 0;
#pragma nounroll
  for (int i = 0; i < 16; i++)
    count += known[i] == task;
  matches = count;
  return 0;
}

SEC("tp_btf/sched_wakeup") int errors(__u64 *arguments) {
  unsigned count = 0;
  for (int i = 0; i < matches % 8; i++)
    count += arguments[0] >= -4095UL + i;
  known[0] = count;
  return 0;
}

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4);
  __type(key, int);
  __type(value, long);
} map SEC(".maps");

SEC("xdp") int lookups(void *ctx) {
  unsigned long found[4], count = 0;
#pragma nounroll
  for (int i = 0; i < 4; i++)
    found[i] = (unsigned long)bpf_map_lookup_elem(&map, &(int){i});
#pragma nounroll
  for (int i = 0; i < 4; i++)
    count += found[i] != 0;
  return count & 3;
}

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} ring SEC(".maps");

SEC("xdp") int reserved(void *ctx) {
  unsigned long size = 8;
#pragma nounroll
  for (int i = 0; i < 4; i++)
    size += known[i] > 5 ? 8 : 0;
  void *record = bpf_ringbuf_reserve(&ring, size, 0);
  if (record)
    bpf_ringbuf_submit(record, 0);
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
