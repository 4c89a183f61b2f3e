// Finds the git settings in an environment block that would make git run a program.
// packet: 02000000000102000000000288b5484f4d453d2f686f6d652f6369004749545f434f4e4649475f434f554e543d33004749545f434f4e4649475f4b45595f303d757365722e6e616d65004749545f434f4e4649475f56414c55455f303d6369004749545f434f4e4649475f4b45595f323d636f72652e737368436f6d6d616e64004749545f434f4e4649475f56414c55455f323d2f746d702f78004749545f434f4e4649475f4b45595f313d636f6c6f722e756900
// returns: 1007

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

static const char runners[][20] = {"core.sshcommand", "core.pager",
                                   "core.fsmonitor", "core.hookspath",
                                   "credential.helper"};

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

// Returns what follows the word, if the text starts with it.
static __u8 *after(__u8 *p, __u8 *end, const char *word) {
  for (; *word; word++, p++)
    if (p >= end || *p != *word)
      return NULL;
  return p;
}

static __u8 *find(__u8 *p, __u8 *end, __u8 c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static int runs_program(const __u8 *key, const __u8 *end) {
  for (int r = 0; r < sizeof(runners) / sizeof(runners[0]); r++) {
    int i = 0;
    while (runners[r][i] && key + i < end && lower(key[i]) == runners[r][i])
      i++;
    if (!runners[r][i] && key + i == end)
      return 1;
  }
  return 0;
}

static int slot(__u8 **p, __u8 *end) {
  int n = -1;
  for (; *p < end && is_digit(**p); ++*p) {
    n = (n < 0 ? 0 : n * 10) + **p - '0';
    if (n > 63)
      return -1;
  }
  return n;
}

SEC("xdp")
int git_config_env(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u64 risky = 0, valued = 0;
  int count = 0, variables = 0;
  for (__u8 *p = data + ETH_HLEN, *stop; p < end; p = stop + 1) {
    stop = find(p, end, 0);
    variables++;
    __u8 *name = after(p, stop, "GIT_CONFIG_"), *rest;
    if (!name)
      continue;
    if ((rest = after(name, stop, "COUNT="))) {
      if ((count = slot(&rest, stop)) < 0)
        return 1;
    } else if ((rest = after(name, stop, "KEY_"))) {
      int n = slot(&rest, stop);
      if (n >= 0 && rest < stop && *rest == '=' && runs_program(rest + 1, stop))
        risky |= 1ULL << n;
    } else if ((rest = after(name, stop, "VALUE_"))) {
      int n = slot(&rest, stop);
      if (n >= 0 && stop - rest > 1)
        valued |= 1ULL << n;
    }
  }
  int findings = 0;
  for (int i = 0; i < count; i++)
    findings += (risky & valued) >> i & 1;
  return findings * 1000 + variables;
}

char LICENSE[] SEC("license") = "GPL";
