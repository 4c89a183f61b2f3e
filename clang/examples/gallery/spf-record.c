// Evaluates the address terms of an SPF record for the sender of a mail.
// packet: 02000000000102000000000288b5c6336447763d73706631206970343a3139322e302e322e302f3234206d78202d6970343a3139382e35312e3130302e37207e6970343a3139382e35312e3130302e36342f3236202d616c6c00
// returns: 1028

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum verdict { NONE, ERROR, PASS, FAIL, SOFT_FAIL, NEUTRAL };
__u64 verdicts[NEUTRAL + 1];

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static __u32 decimal(const char **s) {
  __u32 n = 0;
  for (int i = 0; i < 3 && is_digit(**s); i++)
    n = n * 10 + *(*s)++ - '0';
  return n;
}

static int covers(const char *s, __u32 sender) {
  __u32 address = 0, bits = 32;
  for (int i = 0; i < 4; i++) {
    if (i && *s++ != '.')
      return -1;
    __u32 part = decimal(&s);
    if (part > 255)
      return -1;
    address = address << 8 | part;
  }
  if (*s == '/') {
    s++;
    bits = decimal(&s);
  }
  if (bits > 32)
    return -1;
  return !bits || (address ^ sender) >> (32 - bits) == 0;
}

static enum verdict evaluate(const char *s, __u32 sender, int *terms) {
  if (__builtin_strncmp(s, "v=spf1 ", 7))
    return NONE;
  while ((s = __builtin_strchr(s, ' '))) {
    enum verdict v = PASS;
    ++*terms;
    switch (*++s) {
    case '-':
      v = FAIL;
      s++;
      break;
    case '~':
      v = SOFT_FAIL;
      s++;
      break;
    case '?':
      v = NEUTRAL;
      s++;
      break;
    case '+':
      s++;
      break;
    }
    if (!__builtin_strncmp(s, "all", 3))
      return v;
    if (!__builtin_strncmp(s, "ip4:", 4)) {
      int match = covers(s + 4, sender);
      if (match)
        return match < 0 ? ERROR : v;
    }
  }
  return NEUTRAL;
}

SEC("tc")
int spf_record(struct __sk_buff *skb) {
  struct {
    __be32 sender;
    char record[156];
  } query = {};
  __u32 len = skb->len - ETH_HLEN;
  int terms = 0;
  if (len < 5 || len >= sizeof(query) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &query, len))
    return 0;
  enum verdict v = evaluate(query.record, bpf_ntohl(query.sender), &terms);
  verdicts[v]++;
  return terms << 8 | v;
}

char LICENSE[] SEC("license") = "GPL";
