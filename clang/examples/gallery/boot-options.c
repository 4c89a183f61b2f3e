// Audits a kernel command line for options that switch protections off.
// packet: 02000000000102000000000288b5726f6f743d2f6465762f7364613220726f207175696574206d697469676174696f6e733d6f66662064796e6462673d2266696c6520612e63206e6f6b61736c722220696e69745f6f6e5f616c6c6f633d3020636f6e736f6c653d7474795330202d2d2073656c696e75783d3000
// returns: 1809
// flags: -mllvm -bpf-runtime-checks
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define LINE_SIZE 256

static const char risky[][20] = {"mitigations=off", "nokaslr",
                                 "selinux=0",       "apparmor=0",
                                 "init-on-alloc=0", "nosmep"};

#define RISKY (sizeof(risky) / sizeof(risky[0]))

__u64 findings[RISKY];

// Dashes and underscores are the same in the name of an option.
static bool same_option(const char *word, int len, const char *option) {
  for (int i = 0; i < len; i++)
    if ((word[i] == '_' ? '-' : word[i]) != option[i])
      return false;
  return option[len] == 0;
}

SEC("xdp")
int boot_options(struct xdp_md *ctx) {
  char line[LINE_SIZE];
  __u64 len = bpf_xdp_get_buff_len(ctx) - ETH_HLEN;
  if (len == 0 || len >= LINE_SIZE ||
      bpf_xdp_load_bytes(ctx, ETH_HLEN, line, len))
    return 0;
  line[len] = 0;

  int words = 0, found = 0;
  const char *p = line;
  while (*p) {
    if (*p == ' ') {
      p++;
      continue;
    }
    const char *word = p;
    for (bool quoted = false; *p && (quoted || *p != ' '); p++)
      if (*p == '"')
        quoted = !quoted;
    if (same_option(word, p - word, "--"))
      break;
    words++;
    for (int i = 0; i < RISKY; i++)
      if (same_option(word, p - word, risky[i])) {
        found |= 1 << i;
        findings[i]++;
      }
  }
  return words << 8 | found;
}

char LICENSE[] SEC("license") = "GPL";
