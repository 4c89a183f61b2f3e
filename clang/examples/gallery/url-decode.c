// Decodes the percent escapes of a URL in place and looks for "../" in it.
// packet: 02000000000102000000000288b52f7374617469632f253265253245253266636f6e6669672f6170702b6e616d6525323076322e747874
// returns: 892934089

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

static int hex_value(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  c |= 0x20;
  return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static int url_decode(char *s, int len) {
  int out = 0;
  for (int in = 0; in < len; in++) {
    char c = s[in];
    if (c == '+') {
      c = ' ';
    } else if (c == '%') {
      if (in + 2 >= len)
        return -1;
      int high = hex_value(s[in + 1]), low = hex_value(s[in + 2]);
      if (high < 0 || low < 0)
        return -1;
      c = high << 4 | low;
      in += 2;
    }
    s[out++] = c;
  }
  return out;
}

SEC("tc")
int check_url(struct __sk_buff *skb) {
  char url[192];
  __u32 len = skb->len - ETH_HLEN;
  if (len >= sizeof(url))
    len = sizeof(url) - 1;
  if (!len || bpf_skb_load_bytes(skb, ETH_HLEN, url, len))
    return 0;
  int n = url_decode(url, len);
  if (n < 0)
    return 1;
  url[n] = 0;

  __u32 hash = 0;
  for (int i = 0; i < n; i++)
    hash = hash * 31 + url[i];
  return (hash << 1 | (__builtin_strstr(url, "../") != NULL)) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
