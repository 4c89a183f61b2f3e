// Checks each parameter of a kernel module load against the ranges that policy allows.
// packet: 02000000000102000000000288b56e662d636f6e6e747261636b006861736873697a653d30783430303020616363743d59206e6f74653d2274776f20776f72647322206578706563742d6861736873697a653d3034303000
// returns: 16641

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct name {
  char module[24], parameter[24];
};

struct range {
  __u64 low, high;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 128);
  __type(key, struct name);
  __type(value, struct range);
} ranges SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static int copy_name(char *to, const char *from) {
  int n = 0;
  for (; from[n] && from[n] != '=' && from[n] != ' '; n++) {
    if (n == 23)
      return -1;
    to[n] = from[n] == '-' ? '_' : from[n];
  }
  for (int i = n; i < 24; i++)
    to[i] = 0;
  return n;
}

static __u64 value_of(const char *s) {
  if (lower(*s) == 'y')
    return 1;
  int base = 10;
  if (*s == '0') {
    base = lower(s[1]) == 'x' ? 16 : 8;
    s += base == 16 ? 2 : 1;
  }
  for (__u64 value = 0;; s++) {
    int c = lower(*s), digit = is_digit(c) ? c - '0'
                               : c >= 'a'  ? c - 'a' + 10
                                           : base;
    if (digit >= base)
      return value;
    value = value * base + digit;
  }
}

SEC("tc")
int module_parameters(struct __sk_buff *skb) {
  char text[240];
  if (skb->len <= ETH_HLEN)
    return 0;
  __u32 len = skb->len - ETH_HLEN;
  if (len > sizeof(text) - 1)
    len = sizeof(text) - 1;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, text, len))
    return 0;
  text[len] = 0;
  struct name key;
  int n = copy_name(key.module, text);
  if (n <= 0 || n >= len)
    return 1;
  const char *s = text + n + 1;
  __u64 sum = 0;
  while (*s) {
    if (*s == ' ') {
      s++;
      continue;
    }
    if ((n = copy_name(key.parameter, s)) <= 0)
      return 1;
    s += n;
    __u64 value = *s == '=' ? value_of(s + 1) : 1;
    for (int quoted = 0; *s && (quoted || *s != ' '); s++)
      quoted ^= *s == '"';
    struct range *r = bpf_map_lookup_elem(&ranges, &key);
    if (r && (value < r->low || value > r->high))
      return 1;
    sum += value;
  }
  return sum % 1000000007;
}

char LICENSE[] SEC("license") = "GPL";
