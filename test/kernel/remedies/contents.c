// Each program is safe by what an array or a string holds. With SLACK it is not,
// and no remedy may apply.
//
// RUN: %bpf-cc -DSLACK=0 %s | kernel-run --from 6.1 --returns 7
// RUN: %bpf-cc -DSLACK=1 %s | kernel-run --kernel 6.12 --rejected .
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// Byte i of the packet is i.
#define READ(buffer)                                                           \
  if (bpf_xdp_load_bytes(ctx, 0, buffer, sizeof(buffer)))                      \
  return 0

unsigned one = 1;

SEC("xdp") int indices(struct xdp_md *ctx) {
  __u8 bytes[40], odd[40];
  READ(bytes);
  unsigned count = 0;
  for (unsigned i = 0; i < sizeof bytes; i++)
    if (bytes[i] & 1)
      odd[count++] = i + SLACK;
  return 3 * one < count ? bytes[odd[3 * one]] : 0;
}

SEC("xdp") int pointers(struct xdp_md *ctx) {
  __u8 bytes[40], *odd[8];
  READ(bytes);
  unsigned count = 0;
  for (__u8 *p = bytes; p < bytes + sizeof bytes && count < 8; p++)
    if (*p & 1)
      odd[count++] = p;
  return 3 * one < count + SLACK ? *odd[3 * one] : 0;
}

SEC("xdp") int null_or_inside(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u8 *last = 0;
  for (__u8 *p = data; end - p >= 2 && p - data < 30; p++)
    if (*p == 6)
      last = p;
  return last ? last[1 + SLACK] : 0;
}

SEC("xdp") int either_object(struct xdp_md *ctx) {
  char first[24], second[48];
  READ(first);
  READ(second);
  first[sizeof first - 1] = SLACK;
  second[sizeof second - 1] = SLACK;
  int sevens = 0;
  for (const char *c = (one ? second : first) + 1; *c; c++)
    sevens += *c == 7;
  return 7 * sevens;
}

SEC("xdp") int found_zero(struct xdp_md *ctx) {
  char text[48];
  READ(text);
  text[(one + 7) % sizeof text] &= one;
  unsigned length = 1;
  while (length < sizeof text && text[length])
    length++;
  if (length == sizeof text)
    return 0;
  int last = 0;
  for (const char *c = text + length / 2 + 2 * SLACK; *c; c++)
    last = *c;
  return last;
}

SEC("xdp") int spans(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  struct {
    __u16 start, length;
  } words[12];
  unsigned count = 0;
  for (int i = 0, start = 0; i < end - data && i < 100 && count < 12; i++)
    if (data[i] % 4 == 3) {
      words[count].start = start;
      words[count++].length = i - start;
      start = i + 1;
    }
  unsigned which = one;
  return which < count ? data[words[which].start + words[which].length + SLACK]
                       : 0;
}

// The optimizer tests the byte for 57, and not the length for zero.
SEC("xdp") int remainder(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u8 length = bpf_xdp_get_buff_len(ctx) - 57;
  if (data + length > end)
    return 0;
  int sum = 0;
  for (unsigned i = length; i--;)
    sum += data[i + SLACK];
  return sum / 3;
}

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, char[32]);
} names SEC(".maps");

// The zero that one round has found is not in the next round's name.
SEC("xdp") int other_round(struct xdp_md *ctx) {
  int result = 7;
  for (__u32 round = 0; round < (one & 3); round++) {
    __u32 key = round;
    const char *name = bpf_map_lookup_elem(&names, &key);
    if (!name)
      return 0;
    unsigned end = 16 + (one & 15);
    if ((!round || !SLACK) && name[end])
      return 0;
    for (const char *c = name; *c; c++)
      result ^= *c;
  }
  return result;
}

// The search has checked the length that is read again, unless that changes.
SEC("xdp") int read_again(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u8 *found = 0;
  for (__u8 *p = data; !found && end - p >= 2 && p[1] < end - p; p++)
    if (p[0] == 3)
      found = p;
  if (!found)
    return 0;
  int last = 0;
#pragma nounroll
  for (unsigned round = 0; round < (one & 3); round++) {
    last = found[found[1]];
    if (SLACK)
      data[round & 1] = bpf_get_prandom_u32();
  }
  return last;
}

// A helper changes a length that has been checked.
SEC("xdp") int changed_by_helper(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (end - data < 8 || data[7] >= end - data)
    return 0;
  if (SLACK)
    bpf_xdp_store_bytes(ctx, 7, &one, 1);
  return data[data[7]];
}

char LICENSE[] SEC("license") = "GPL";
