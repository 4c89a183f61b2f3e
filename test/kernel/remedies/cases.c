// Each program is safe by what holds on each path, for whole numbers, or in each
// state of a loop. With SLACK it is not, and no remedy may apply.
//
// RUN: %bpf-cc -DSLACK=0 %s | kernel-run --from 6.1 --returns 7
// RUN: %bpf-cc -DSLACK=1 %s | kernel-run --kernel 6.12 --rejected .
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// Byte i of the packet is i.
#define PACKET                                                                 \
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end

unsigned one = 1;

// The optimizer tests the kind and the length in one condition.
SEC("xdp") int by_kind(struct xdp_md *ctx) {
  PACKET;
  int items = 0;
  for (__u8 *p = data; end - p >= 9 && items < 7; items++) {
    __u64 length;
    __builtin_memcpy(&length, p + 1, 8);
    int kind = *p >> 6;
    p += 9;
    if (kind >= 2 + SLACK && length > end - p)
      return 0;
    if (kind == 2 || kind == 3)
      p += length;
  }
  return items;
}

SEC("xdp") int whole_words(struct xdp_md *ctx) {
  PACKET;
  if (end - data < 7)
    return 0;
  int words = 0;
  __u8 *last = data + 1 + (end - data - 1) / 9 * 9 + SLACK;
  for (__u8 *p = data + 1; p != last; p += 9)
    words += p[8] != 0;
  return words;
}

SEC("xdp") int by_table(struct xdp_md *ctx) {
  static const __u8 sizes[4] = {2, 11, 8 - SLACK, 0};
  PACKET;
  unsigned format = (one + 1) & 3;
  if (sizes[format] > end - data)
    return 0;
  return format == 1 || format == 2 ? data[7] : 0;
}

SEC("xdp") int rows_and_columns(struct xdp_md *ctx) {
  PACKET;
  unsigned width = (one + 6) & 31, rows = (one + 1) & 7;
  if (rows < 2 - SLACK || width * rows > end - data)
    return 0;
  int last = 0;
  for (unsigned column = 0; column < width; column++)
    last = last ? last : data[width + column];
  return last;
}

SEC("xdp") int count_digits(struct xdp_md *ctx) {
  unsigned value = one * 1234567, digits = 1;
  for (unsigned scale = 1; value / scale >= 10 - 9 * SLACK; scale *= 10)
    digits++;
  return digits;
}

unsigned counts[257];

SEC("xdp") int lowest_bits(struct xdp_md *ctx) {
  int steps = 0;
  for (unsigned i = ((one + 1) & 255) + !SLACK; i <= 256; i += i & -i)
    steps += 1 + counts[i];
  return steps - 1;
}

// Only the longest label's place is kept, and its length is read again.
SEC("xdp") int best_so_far(struct xdp_md *ctx) {
  PACKET;
  __u8 *best = 0;
  for (__u8 *p = data; p < end && *p < 7; p += *p + 1) {
    if (*p >= end - p + SLACK)
      return 0;
    if (!best || *p > *best)
      best = p;
  }
  return best ? best[*best] + 1 : 0;
}

SEC("xdp") int before_a_known_byte(struct xdp_md *ctx) {
  PACKET;
  unsigned last = (one + 7) & 63;
  if (last >= end - data || data[last] != 8 - SLACK)
    return 0;
  int seen = 0;
  for (__u8 *p = data; *p < 8; p++)
    seen = *p;
  return seen;
}

// One pointer is tested, and the other is used.
SEC("xdp") int set_together(struct xdp_md *ctx) {
  PACKET;
  __u8 *key = 0, *value = 0;
  int found = 0;
  for (__u8 *p = data; end - p >= 2 && p - data < 22; p++) {
    if (*p == 6) {
      key = p;
      value = p + 1;
    } else if (SLACK && *p == 2) {
      key = p;
    } else if (key && *p == 20) {
      found += *value + *key - 6;
    }
  }
  return found;
}

SEC("xdp") int fields_up_to_the_end(struct xdp_md *ctx) {
  PACKET;
  __u8 *starts[4], *p = data;
#pragma nounroll
  for (int i = 0; i < 4; i++) {
    if (p >= end + SLACK)
      return 0;
    starts[i] = p;
    while (p < end && *p % 7 != 6)
      p++;
    p = (p < end ? p : end) + 1;
  }
  return *starts[one & 3];
}

// Whatever byte a round starts at, one of the inner loops gets past it.
SEC("xdp") int either_loop_advances(struct xdp_md *ctx) {
  PACKET;
  int items = 5;
  for (__u8 *p = data; p < end && *p != 40; items++) {
    while (p < end && (*p == 3 || *p == 9 + SLACK))
      p++;
    while (p < end && *p != 9 && *p != 40)
      p++;
  }
  return items;
}

char LICENSE[] SEC("license") = "GPL";
