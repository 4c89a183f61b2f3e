// A function that releases on some paths may still acquire for its caller, or
// release what that holds. No program stops, but each must be able to.
//
// RUN: %bpf-cc %s | kernel-run --from 6.12 --returns 2

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} ring SEC(".maps");

static const char *const names[] = {"\2", "b", "c"};
volatile unsigned zero;
#define MAY_STOP() names[zero][0]

static __noinline long *reserve(void) {
  long *record = bpf_ringbuf_reserve(&ring, 16, 0);
  if (record && zero) {
    bpf_ringbuf_discard(record, 0);
    return 0;
  }
  return record;
}

SEC("xdp") int acquired(void *ctx) {
  long *record = reserve();
  if (!record)
    return 1;
  *record = MAY_STOP();
  bpf_ringbuf_submit(record, 0);
  return 2;
}

struct pending {
  long count, *record;
};

static __noinline void submit_both(struct pending *p) {
  long *own = bpf_ringbuf_reserve(&ring, 16, 0);
  if (own)
    bpf_ringbuf_submit(own, 0);
  bpf_ringbuf_submit(p->record, 0);
  p->count++;
}

SEC("xdp") int released(void *ctx) {
  struct pending p = {0, bpf_ringbuf_reserve(&ring, 16, 0)};
  if (!p.record)
    return 1;
  submit_both(&p);
  return MAY_STOP();
}

char LICENSE[] SEC("license") = "GPL";
