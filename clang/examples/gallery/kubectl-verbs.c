// Finds the verb and namespace of a kubectl command line and reports interactive access to protected namespaces.
// packet: 02000000000102000000000288b52f7573722f6c6f63616c2f62696e2f6b75626563746c002d2d636f6e746578740070726f64002d6e007061796d656e74730065786563002d6974006170692d37643966002d2d00736800
// returns: 2010
// flags: -mllvm -bpf-runtime-checks
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_ARGS 24

struct line {
  char text[512];
};
struct report {
  char verb[16], space[32], target[48];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct line);
} lines SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} reports SEC(".maps");

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

static int copy(char *to, int room, const char *from) {
  int n = 0;
  for (; n < room - 1 && from[n]; n++)
    to[n] = from[n];
  to[n] = 0;
  return n;
}

SEC("tc")
int kubectl_verbs(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct line *line = bpf_map_lookup_elem(&lines, &zero);
  if (!line || skb->len <= ETH_HLEN)
    return 0;
  __u32 size = skb->len - ETH_HLEN;
  if (size >= sizeof(line->text))
    size = sizeof(line->text) - 1;
  char *text = line->text;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, text, size))
    return 0;
  text[size] = 0;
  __u16 start[MAX_ARGS];
  int count = 0;
  for (__u32 i = 0; i < size && count < MAX_ARGS; i++)
    if (!i || !text[i - 1])
      start[count++] = i;
  const char *base = text;
  for (const char *p = text; *p; p++)
    if (*p == '/')
      base = p + 1;
  if (!same(base, "kubectl"))
    return 0;
  const char *verb = NULL, *target = NULL, *space = "default";
  for (int i = 1; i < count; i++) {
    const char *arg = text + start[i];
    if (same(arg, "--"))
      break;
    if (same(arg, "-n") || same(arg, "--namespace")) {
      if (++i < count)
        space = text + start[i];
    } else if (starts_with(arg, text + size, "--namespace=")) {
      space = arg + 12;
    } else if (same(arg, "--context") || same(arg, "-c")) {
      i++;
    } else if (*arg != '-') {
      if (!verb)
        verb = arg;
      else if (!target)
        target = arg;
    }
  }
  if (!verb || !target ||
      !(same(verb, "exec") || same(verb, "attach") || same(verb, "debug")))
    return 1;
  if (!same(space, "payments") && !same(space, "kube-system"))
    return 2;
  struct report r = {};
  int copied = copy(r.verb, sizeof(r.verb), verb) +
               copy(r.space, sizeof(r.space), space) +
               copy(r.target, sizeof(r.target), target);
  bpf_ringbuf_output(&reports, &r, sizeof(r), 0);
  return copied * 100 + count;
}

char LICENSE[] SEC("license") = "GPL";
