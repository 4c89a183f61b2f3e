// Finds the first wildcard pattern of a watch list that a file name matches.
// packet: 02000000000102000000000288b52f686f6d652f64616e612f2e7373682f69645f656432353531392e70756200000000000000000000000000000000000000000000000000000000000000000000
// returns: 798

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define PATTERNS 4

char patterns[PATTERNS][32] = {"/etc/*.conf", "/dev/tty?", "/home/*/.ssh/id_*",
                               "*.pem"};
__u64 hits[PATTERNS];

static bool matches(const char *pattern, const char *name) {
  const char *star = NULL, *resume = NULL;
  while (*name) {
    if (*pattern == '*') {
      star = ++pattern;
      resume = name;
    } else if (*pattern == '?' || *pattern == *name) {
      pattern++;
      name++;
    } else if (star) {
      pattern = star;
      name = ++resume;
    } else {
      return false;
    }
  }
  while (*pattern == '*')
    pattern++;
  return !*pattern;
}

SEC("xdp")
int watch_patterns(struct xdp_md *ctx) {
  char name[64];
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, name, sizeof(name)))
    return 0;
  name[sizeof(name) - 1] = 0;
  for (int i = 0; i < PATTERNS; i++) {
    char pattern[sizeof(patterns[0])];
    if (bpf_probe_read_kernel_str(pattern, sizeof(pattern), patterns[i]) <= 1)
      continue;
    if (matches(pattern, name)) {
      __sync_fetch_and_add(&hits[i], 1);
      return (i + 1) << 8 | __builtin_strlen(name);
    }
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
