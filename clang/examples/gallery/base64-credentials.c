// Decodes base64 credentials and hashes the user name before the colon.
// packet: 02000000000102000000000288b56233426c636d463062334936626d393049474567636d566862434276626d553d
// returns: 954755507

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

static int sextet(char c) {
  if (c >= 'A' && c <= 'Z')
    return c - 'A';
  if (c >= 'a' && c <= 'z')
    return c - 'a' + 26;
  if (c >= '0' && c <= '9')
    return c - '0' + 52;
  return c == '+' ? 62 : c == '/' ? 63 : -1;
}

static int decode(const char *in, int len, __u8 *out) {
  __u32 bits = 0;
  int have = 0, n = 0;
  for (int i = 0; i < len && in[i] != '='; i++) {
    int value = sextet(in[i]);
    if (value < 0)
      return -1;
    bits = bits << 6 | value;
    have += 6;
    if (have >= 8) {
      have -= 8;
      out[n++] = bits >> have;
    }
  }
  return n;
}

SEC("tc")
int base64_credentials(struct __sk_buff *skb) {
  char text[96];
  __u8 plain[sizeof(text) / 4 * 3];
  int len = skb->len - ETH_HLEN;
  if (len <= 0 || len > sizeof(text) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, text, len))
    return 0;

  int n = decode(text, len, plain);
  if (n < 0)
    return 1;
  __u32 hash = n;
  for (int i = 0; i < n && plain[i] != ':'; i++)
    hash = hash * 37 + plain[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
