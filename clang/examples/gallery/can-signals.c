// Decodes the signals of a CAN frame from a table of bit positions.
// packet: 02000000000102000000000288b5a00100000800000034125af0ff07c801
// returns: 307457449

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define SIGNALS 8

struct can_frame {
  __u32 id;
  __u8 len, padding[3];
  __u8 data[64];
};

struct signal {
  __u32 id;
  __u16 start;
  __u8 width, is_signed;
  __s16 scale, offset;
};

struct signal signals[SIGNALS] = {{0x1a0, 0, 16, 0, 1, 0},
                                  {0x1a0, 20, 12, 1, 5, -40},
                                  {0x2b0, 0, 8, 0, 1, 0},
                                  {0x1a0, 47, 10, 0, 2, 100}};
__s64 latest[SIGNALS];

static __s64 extract(const __u8 *bytes, const struct signal *s) {
  __s64 raw = 0;
  for (int i = 0; i < s->width; i++) {
    int bit = s->start + i;
    raw |= (__s64)(bytes[bit / 8] >> bit % 8 & 1) << i;
  }
  if (s->is_signed && raw >> (s->width - 1))
    raw -= 1LL << s->width;
  return raw * s->scale + s->offset;
}

SEC("tc")
int can_signals(struct __sk_buff *skb) {
  struct can_frame f;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &f, 8) || f.len == 0 ||
      f.len > sizeof(f.data) ||
      bpf_skb_load_bytes(skb, ETH_HLEN + 8, f.data, f.len))
    return 0;

  __u32 digest = 0;
  for (int i = 0; i < SIGNALS; i++) {
    const struct signal *s = &signals[i];
    if (s->id != f.id || s->width == 0 || s->width > 32 ||
        s->start + s->width > f.len * 8)
      continue;
    latest[i] = extract(f.data, s);
    digest = digest * 257 + latest[i];
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
