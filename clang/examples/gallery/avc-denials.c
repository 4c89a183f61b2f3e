// Collects the permissions that SELinux denied, for each pair of source and target types.
// packet: 02000000000102000000000288b56176633a202064656e69656420207b2072656164206f70656e2067657461747472207d20666f72207069643d3831322073636f6e746578743d73797374656d5f753a73797374656d5f723a68747470645f743a73302074636f6e746578743d73797374656d5f753a6f626a6563745f723a736861646f775f743a73302074636c6173733d66696c65
// returns: 130708

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct line {
  char text[400];
};

struct pair {
  char source[32], target[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct line);
} scratch SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, struct pair);
  __type(value, __u32);
} denials SEC(".maps");

static const char permissions[][10] = {
    "read", "write", "open", "getattr", "execute", "unlink", "connectto"};

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

static int starts(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return 0;
  return 1;
}

static char *token(char **rest, char separator) {
  char *s = *rest;
  while (*s == separator)
    s++;
  if (!*s)
    return NULL;
  char *stop = s;
  while (*stop && *stop != separator)
    stop++;
  if (*stop)
    *stop++ = 0;
  *rest = stop;
  return s;
}

static int type_of(char *context, char *to) {
  char *part = NULL;
  for (int i = 0; i < 3; i++)
    if (!(part = token(&context, ':')))
      return 0;
  int n = 0;
  for (; n < 31 && part[n]; n++)
    to[n] = part[n];
  return n;
}

SEC("tc")
int avc_denials(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct line *line = bpf_map_lookup_elem(&scratch, &zero);
  if (!line)
    return 0;
  if (skb->len <= ETH_HLEN)
    return 0;
  __u32 len = skb->len - ETH_HLEN;
  if (len > sizeof(line->text) - 1)
    len = sizeof(line->text) - 1;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, line->text, len))
    return 0;
  line->text[len] = 0;
  struct pair pair = {};
  __u32 mask = 0;
  int denied = 0, listing = 0, source = 0, target = 0;
  for (char *rest = line->text, *word; (word = token(&rest, ' '));) {
    if (*word == '{' || *word == '}')
      listing = *word == '{';
    else if (listing) {
      int i = 0;
      while (i < 7 && !same(word, permissions[i]))
        i++;
      mask |= 1 << i;
    } else if (same(word, "denied"))
      denied = 1;
    else if (!source && starts(word, "scontext="))
      source = type_of(word + 9, pair.source);
    else if (!target && starts(word, "tcontext="))
      target = type_of(word + 9, pair.target);
  }
  if (!denied || !source || !target)
    return 0;
  __u32 *known = bpf_map_lookup_elem(&denials, &pair);
  if (known)
    *known |= mask;
  else
    bpf_map_update_elem(&denials, &pair, &mask, BPF_ANY);
  return mask * 10000 + source * 100 + target;
}

char LICENSE[] SEC("license") = "GPL";
