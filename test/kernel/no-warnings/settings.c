// Sizes that a loader must set, neither to zero nor to their largest value.
//
// RUN: %silent
// RUN: bpf-verify --set size=32 --set limits.size=32 --set plain=32 %t.o \
// RUN:   | FileCheck %s
// CHECK-COUNT-4: accepted
// RUN: %silent -g0

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} events SEC(".maps");

const volatile __u32 size;
const __u32 plain;
const struct {
  volatile __u32 size;
} limits;

SEC("tc") int record(void *ctx) {
  __u64 *event = bpf_ringbuf_reserve(&events, size, 0);
  if (event) {
    event[1] = 2;
    bpf_ringbuf_submit(event, 0);
  }
  return 0;
}

SEC("tc") int header(struct __sk_buff *skb) {
  __u8 *data = (void *)(long)skb->data;
  return data + size <= (__u8 *)(long)skb->data_end && data[23] == 6;
}

SEC("tc") int member(void *ctx) {
  char bytes[64] = {};
  return bpf_skb_load_bytes(ctx, 0, bytes, limits.size);
}

SEC("tc") int through_cast(void *ctx) {
  char bytes[64] = {};
  return bpf_skb_load_bytes(ctx, 0, bytes, *(const volatile __u32 *)&plain);
}
