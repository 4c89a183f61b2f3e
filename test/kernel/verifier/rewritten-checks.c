// Checks that the optimizer moves onto shifted, masked or offset copies of the
// value that is used.
//
// RUN: difftest compare %s --kernel 6.12,6.1 --cpu v3 --opt O2

#include "../../../utils/differential/prelude.h"

#ifdef __bpf__
static u64 (*const packet_length)(struct xdp_md *) = (void *)188;
static long (*const load_bytes)(struct xdp_md *, u32, void *,
                                u32) = (void *)189;
#else
static u64 packet_length(struct xdp_md *ctx) {
  return ctx->data_end - ctx->data;
}
static long load_bytes(struct xdp_md *ctx, u32 offset, void *to, u32 size) {
  __builtin_memcpy(to, (u8 *)ctx->data + offset, size);
  return 0;
}
#endif

u64 wide = 0x3500000004;
u32 packed = 0x11070022;
u16 narrow = 20;
u8 table[4] = {2, 3, 5, 7};

PROGRAM(test_low_half_at_least_one) {
  u8 buffer[10] = {};
  u32 size = wide;
  if (__builtin_expect(size < 1 || size > 10, 0))
    return 0;
  load_bytes(ctx, 5, buffer, size);
  return buffer[3];
}

PROGRAM(test_byte_of_a_word) {
  u8 buffer[24] = {};
  u8 size = packed >> 16;
  if (size < 2)
    size = 2;
  load_bytes(ctx, 5, buffer, size < 24 ? size : 24);
  return buffer[6];
}

PROGRAM(test_limit_in_the_low_half) {
  s32 count = wide, sum = 0;
  if (count < 0 || count > 4)
    return 0;
  for (u8 *p = table; p != table + count; p++)
    sum ^= *p;
  return sum;
}

PROGRAM(test_offset_with_a_constant) {
  u8 *data = (u8 *)(long)ctx->data, *end = (u8 *)(long)ctx->data_end;
  s32 offset = packet_length(ctx) - 47;
  if (offset < 14 || offset > 40 || data + offset + 2 > end)
    return 0;
  return data[offset + 1];
}

static int is_plausible(u16 offset) { return offset >= 14 && offset <= 40; }

PROGRAM(test_address_above_its_check) {
  u8 *data = (u8 *)(long)ctx->data, *end = (u8 *)(long)ctx->data_end;
  u16 offset = narrow;
  if (!is_plausible(offset) || data + offset + 2 > end)
    return 0;
  return data[offset + 1];
}
