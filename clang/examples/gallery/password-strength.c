// Rates a new password by its character classes, keyboard runs and use of the login.
// packet: 02000000000102000000000288b56f70657261746f720000000000000000517765723070657261746f722121373778000000000000000000000000000000
// returns: 6175

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct change {
  char login[16], password[32];
};

static const char *const rows[] = {"1234567890", "qwertyuiop", "asdfghjkl",
                                   "zxcvbnm"};
__u32 minimum = 20;

static char plain(char c) {
  switch (c) {
  case '0':
    return 'o';
  case '1':
    return 'l';
  case '3':
    return 'e';
  case '@':
    return 'a';
  case '$':
    return 's';
  default:
    return c >= 'A' && c <= 'Z' ? c + 32 : c;
  }
}

static bool neighbours(char a, char b) {
  for (int r = 0; r < 4; r++)
    for (const char *k = rows[r]; k[1]; k++)
      if (k[0] == (a | 32) && k[1] == (b | 32))
        return true;
  return false;
}

static int login_at(const char *s, const char *login) {
  int n = 0;
  for (; login[n]; n++)
    if (plain(s[n]) != plain(login[n]))
      return 0;
  return n;
}

SEC("xdp")
int password_strength(struct xdp_md *ctx) {
  struct change c;
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, &c, sizeof(c)))
    return 0;
  c.login[sizeof(c.login) - 1] = c.password[sizeof(c.password) - 1] = 0;
  __u32 classes = 0, fresh = 0;
  for (int i = 0; c.password[i]; i++) {
    char ch = c.password[i];
    int borrowed = login_at(c.password + i, c.login);
    if (borrowed) {
      i += borrowed - 1;
      continue;
    }
    classes |= ch >= 'a' && ch <= 'z'   ? 1
               : ch >= 'A' && ch <= 'Z' ? 2
               : ch >= '0' && ch <= '9' ? 4
                                        : 8;
    if (!i || (ch != c.password[i - 1] && !neighbours(c.password[i - 1], ch)))
      fresh++;
  }
  __u32 score = fresh * (2 + __builtin_popcount(classes));
  return score << 8 | classes << 1 | (score >= minimum);
}

char LICENSE[] SEC("license") = "GPL";
