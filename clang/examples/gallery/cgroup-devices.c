// Decides device opens from an ordered list of rules in the text form of cgroups.
// packet: 02000000000102000000000288b5630301000300000062010800000000006202080000000000630388000400000063010a00c80000006304010003000000
// returns: 43

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define RULES 6
#define RULE_SIZE 20
enum { READ = 1, WRITE = 2, MKNOD = 4 };

struct access {
  char type;
  __u8 wanted;
  __u16 major;
  __u32 minor;
};
char rules[RULES][RULE_SIZE] = {"c 1:3 rwm", "c 136:* rw", "b 8:0 r",
                                "a *:* m"};

static bool number_matches(const char **s, __u32 value) {
  if (**s == '*') {
    ++*s;
    return true;
  }
  __u32 n = 0;
  for (; **s >= '0' && **s <= '9'; ++*s)
    n = n * 10 + (**s - '0');
  return n == value;
}

static __u8 granted(const char *s, const struct access *a) {
  if ((s[0] != 'a' && s[0] != a->type) || s[1] != ' ')
    return 0;
  s += 2;
  if (!number_matches(&s, a->major) || *s++ != ':' ||
      !number_matches(&s, a->minor) || *s++ != ' ')
    return 0;
  __u8 rights = 0;
  for (; *s; s++)
    rights |= *s == 'r' ? READ : *s == 'w' ? WRITE : *s == 'm' ? MKNOD : 0;
  return rights;
}

SEC("xdp")
int cgroup_devices(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct access *list = data + ETH_HLEN;
  __u32 allowed = 0;
  for (int i = 0; i < 16 && (void *)(list + i + 1) <= data_end; i++) {
    __u8 missing = list[i].wanted;
    for (int r = 0; r < RULES && missing; r++) {
      char rule[RULE_SIZE];
      __builtin_memcpy(rule, rules[r], RULE_SIZE);
      rule[RULE_SIZE - 1] = 0;
      missing &= ~granted(rule, &list[i]);
    }
    if (!missing)
      allowed |= 1 << i;
  }
  return allowed;
}

char LICENSE[] SEC("license") = "GPL";
