// What the record of a loop that becomes a callback must allow.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 7
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// Byte i of the packet is i.
#define PACKET                                                                 \
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 8);
  __type(key, __u32);
  __type(value, __u32);
} table SEC(".maps");

// The verifier walks one more round after that which has left a pointer.
SEC("xdp") int leaves_pointer(struct xdp_md *ctx) {
  PACKET;
  for (long at = end - data; at > 0;) {
    __u32 key = data[--at];
    __u32 *found = bpf_map_lookup_elem(&table, &key);
    if (found)
      return *found + key;
  }
  return 0;
}

#define SKIP_TO(byte)                                                          \
  for (; p < end && *p != (byte); p++)                                         \
  sum += *p ^ text[*p]

// Linux 6.1 has no may_goto, so the records must share their stack.
SEC("xdp") int many_loops(struct xdp_md *ctx) {
  PACKET;
  __u8 text[256] = {}, *p = data;
  if (bpf_xdp_load_bytes(ctx, 0, text, 64))
    return 0;
  int sum = 0;
  for (; p < end && *p < 6; p++) {
    SKIP_TO(1);
    SKIP_TO(2);
    SKIP_TO(3);
    SKIP_TO(4);
    SKIP_TO(5);
    SKIP_TO(6);
  }
  return sum + (p - data);
}

// Linux 6.1 must not take the zeros for what each round of the inner loop sees.
SEC("xdp") int changes_outer_variable(struct xdp_md *ctx) {
  PACKET;
  __u32 sums[4] = {};
  for (__u8 *p = data; p < end; p++) {
    sums[0] = sums[1] = sums[2] = sums[3] = 0;
    for (__u8 *q = p; q < end; q++)
      if ((sums[*q % 4] += *q) > 300)
        return *q - 41;
  }
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
