// Tests the version of a package being installed against a list of constraints.
// packet: 02000000000102000000000288b5322e31302e332d72633100000000000000000000000000003e3d322e342e30203c3320213d322e31302e32203e322e31302e3300000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 769

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct request {
  char version[24], range[64];
};

struct version {
  __u32 part[3];
  bool prerelease;
};
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static const char *parse(const char *s, struct version *v) {
  *v = (struct version){};
  for (int i = 0; i < 3; i++) {
    if (!is_digit(*s))
      return NULL;
    while (is_digit(*s))
      v->part[i] = v->part[i] * 10 + (*s++ - '0');
    if (*s != '.')
      break;
    s++;
  }
  v->prerelease = *s == '-';
  while (*s && *s != ' ')
    s++;
  return s;
}

static int order(const struct version *a, const struct version *b) {
  for (int i = 0; i < 3; i++)
    if (a->part[i] != b->part[i])
      return a->part[i] < b->part[i] ? LESS : GREATER;
  return a->prerelease == b->prerelease ? EQUAL
         : a->prerelease                ? LESS
                                        : GREATER;
}

SEC("xdp")
int semver_gate(struct xdp_md *ctx) {
  struct request r;
  struct version have, bound;
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, &r, sizeof(r)))
    return 0;
  r.version[sizeof(r.version) - 1] = r.range[sizeof(r.range) - 1] = 0;
  if (!parse(r.version, &have))
    return 1;
  int met = 0, failed = 0;
  for (const char *s = r.range; *s;) {
    int allowed = 0;
    bool negate = false;
    for (; *s && !is_digit(*s); s++)
      switch (*s) {
      case '<':
        allowed |= LESS;
        break;
      case '>':
        allowed |= GREATER;
        break;
      case '=':
        allowed |= EQUAL;
        break;
      case '!':
        negate = true;
        break;
      }
    if (!(s = parse(s, &bound)))
      return 1;
    if (!!(order(&have, &bound) & (allowed ? allowed : EQUAL)) != negate)
      met++;
    else
      failed++;
  }
  return met << 8 | failed;
}

char LICENSE[] SEC("license") = "GPL";
