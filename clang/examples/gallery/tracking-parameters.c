// Removes the tracking parameters from the query of a URL before logging it.
// packet: 02000000000102000000000288b52f73686f702f6974656d3f69643d343437312675746d5f736f757263653d6d61696c26636f6c6f723d7265642667636c69643d41624331323326706167653d3200
// returns: 8962

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define URL_SIZE 200

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} urls SEC(".maps");

static bool is_tracking(const char *parameter) {
  return !__builtin_strncmp(parameter, "utm_", 4) ||
         !__builtin_strncmp(parameter, "gclid=", 6) ||
         !__builtin_strncmp(parameter, "fbclid=", 7);
}

// Closes the gaps in place and returns the new length.
static int strip(char *url, int *removed) {
  char *in = __builtin_strchr(url, '?');
  if (!in)
    return __builtin_strlen(url);
  char *out = in, separator = '?';
  while (*in) {
    in++;
    bool keep = !is_tracking(in);
    if (keep) {
      *out++ = separator;
      separator = '&';
    } else {
      ++*removed;
    }
    for (; *in && *in != '&'; in++)
      if (keep)
        *out++ = *in;
  }
  *out = 0;
  return out - url;
}

SEC("tc")
int tracking_parameters(struct __sk_buff *skb) {
  char url[URL_SIZE] = {};
  if (skb->len <= ETH_HLEN)
    return 0;
  __u32 len = skb->len - ETH_HLEN;
  if (len >= URL_SIZE)
    len = URL_SIZE - 1;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, url, len) || url[0] != '/')
    return 0;
  int removed = 0;
  int kept = strip(url, &removed);
  bpf_ringbuf_output(&urls, url, kept + 1, 0);
  return kept << 8 | removed;
}

char LICENSE[] SEC("license") = "GPL";
