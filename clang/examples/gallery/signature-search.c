// Searches a payload for a configured signature with Knuth-Morris-Pratt.
// packet: 02000000000102000000000288b578786162636162636162646162636162642e2e61626361626361626361626421
// returns: 1278199
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_PATTERN 32

char pattern[MAX_PATTERN] = "abcabd";
__u32 pattern_len = 6;

static void prepare(const char *s, int len, __u8 *fallback) {
  fallback[0] = 0;
  for (int i = 1, k = 0; i < len; i++) {
    while (k > 0 && s[i] != s[k])
      k = fallback[k - 1];
    if (s[i] == s[k])
      k++;
    fallback[i] = k;
  }
}

SEC("xdp")
int signature_search(struct xdp_md *ctx) {
  const char *data = (char *)(long)ctx->data;
  const char *end = (char *)(long)ctx->data_end;
  __u32 len = pattern_len;
  if (len == 0 || len > MAX_PATTERN)
    return 0;
  __u8 fallback[MAX_PATTERN];
  prepare(pattern, len, fallback);

  __u32 matched = 0, digest = 1;
  for (const char *p = data + ETH_HLEN; p < end; p++) {
    while (matched > 0 && *p != pattern[matched])
      matched = fallback[matched - 1];
    if (*p == pattern[matched])
      matched++;
    if (matched == len) {
      digest = digest * 101 + (p - data);
      matched = fallback[len - 1];
    }
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
