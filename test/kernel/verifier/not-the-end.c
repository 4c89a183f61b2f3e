// None of these comparisons is a check against the end of the packet.
//
// RUN: %bpf-cc %s | kernel-run --returns 5

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile long distance;

static __noinline int has_header(__u8 *data, __u8 *end) {
  return data + 20 <= end;
}

SEC("xdp") int metadata(struct xdp_md *ctx) {
  if (bpf_xdp_adjust_meta(ctx, -4))
    return 1;
  __u8 *data = (void *)(long)ctx->data;
  if (!has_header(data, (void *)(long)ctx->data_end))
    return 2;
  long before = (__u8 *)(long)ctx->data_meta - data;
  distance = before;
  return before < 0 ? data[5] : 3;
}

// The metadata does end where the packet starts.
SEC("xdp") int metadata_length(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *meta = (void *)(long)ctx->data_meta;
  return data - meta < sizeof(int) ? 5 : meta[2];
}

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 2);
  __type(key, __u32);
  __type(value, __u64);
} values SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_PROG_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u32);
} programs SEC(".maps");

struct span {
  __u8 *start, *end;
};

static __noinline int read_start(void *ctx, struct span *span) {
  span->end++;
  __u8 *start = span->start;
  if (start < span->end)
    return start ? *start + 5 : 1;
  bpf_tail_call(ctx, &programs, 0);
  return 2;
}

SEC("tc") int untested_lookup(void *ctx) {
  __u32 first = 0, second = 1;
  struct span span = {.end = bpf_map_lookup_elem(&values, &second)};
  if (!span.end)
    return 0;
  span.start = bpf_map_lookup_elem(&values, &first);
  return read_start(ctx, &span);
}
