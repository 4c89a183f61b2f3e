// The loop becomes a callback, and has checks while it holds a record.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 7
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} records SEC(".maps");

SEC("xdp") int report(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  int sent = 0;
  for (__u8 *p = data; end - p >= 4; p++) {
    if (*p % 9 != 4)
      continue;
    __u8 *record = bpf_ringbuf_reserve(&records, 1, 0);
    if (!record)
      continue;
    *record = p[3];
    bpf_ringbuf_submit(record, 0);
    sent++;
  }
  return sent;
}

char LICENSE[] SEC("license") = "GPL";
