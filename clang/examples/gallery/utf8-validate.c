// Validates UTF-8 text and sums its code points.
// packet: 02000000000102000000000288b56e61c3af766520636166c3a92c20e69db1e4baac20f09f998220646f6e65
// returns: 15146359

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

// Returns the length of the sequence, or 0 if it is malformed.
static int decode(const __u8 *s, int left, __u32 *out) {
  static const __u32 smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (s[0] < 0x80) {
    *out = s[0];
    return 1;
  }
  int len = s[0] >= 0xf8   ? 0
            : s[0] >= 0xf0 ? 4
            : s[0] >= 0xe0 ? 3
            : s[0] >= 0xc0 ? 2
                           : 0;
  if (!len || len > left)
    return 0;
  __u32 c = s[0] & 0x7f >> len;
  for (int i = 1; i < len; i++) {
    if ((s[i] & 0xc0) != 0x80)
      return 0;
    c = c << 6 | (s[i] & 0x3f);
  }
  if (c < smallest[len] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000))
    return 0;
  *out = c;
  return len;
}

SEC("xdp")
int utf8_validate(struct xdp_md *ctx) {
  __u8 text[200];
  int len = bpf_xdp_get_buff_len(ctx) - ETH_HLEN;
  if (len <= 0)
    return 0;
  if (len > sizeof(text))
    len = sizeof(text);
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, text, len))
    return 0;

  __u32 sum = 0;
  for (int i = 0; i < len;) {
    __u32 c;
    int n = decode(text + i, len - i, &c);
    if (!n)
      return 1;
    sum = sum * 3 + c;
    i += n;
  }
  return sum & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
