// Refuses an image layer entry whose whiteout would hide a protected file or its parent.
// packet: 02000000000102000000000288b52e2f6574632f2f73736c2f63657274732f2e77682e6f6c642d726f6f742e70656d00
// returns: 4027

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct path {
  char text[128];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, struct path);
  __type(value, __u32);
} hidden SEC(".maps");

static const char guarded[][32] = {
    "/etc/passwd", "/etc/ssl/certs/ca-bundle.crt", "/usr/lib/audit/rules"};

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

static int covers(const char *parent, const char *file) {
  while (*parent && *parent == *file) {
    parent++;
    file++;
  }
  return !*parent && (!*file || *file == '/');
}

SEC("tc")
int layer_whiteouts(struct __sk_buff *skb) {
  char entry[160];
  if (skb->len <= ETH_HLEN)
    return 0;
  __u32 len = skb->len - ETH_HLEN;
  if (len > sizeof(entry) - 1)
    len = sizeof(entry) - 1;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, entry, len))
    return 0;
  entry[len] = 0;
  struct path target = {};
  __u32 used = 0, depth = 0;
  int whiteout = 0;
  for (int i = 0; entry[i];) {
    if (entry[i] == '/') {
      i++;
      continue;
    }
    int start = i;
    while (entry[i] && entry[i] != '/')
      i++;
    if (whiteout || (i - start == 2 && starts(entry + start, "..")))
      return 1;
    if (i - start == 1 && entry[start] == '.')
      continue;
    if (starts(entry + start, ".wh.")) {
      whiteout = 1;
      if (same(entry + start, ".wh..wh..opq"))
        break;
      start += 4;
    }
    if (used + 1 + i - start >= sizeof(target.text))
      return 1;
    target.text[used++] = '/';
    while (start < i)
      target.text[used++] = entry[start++];
    depth++;
  }
  if (!whiteout)
    return 2;
  for (int g = 0; g < sizeof(guarded) / sizeof(*guarded); g++)
    if (covers(target.text, guarded[g]))
      return 1;
  bpf_map_update_elem(&hidden, &target, &depth, BPF_ANY);
  return depth * 1000 + used;
}

char LICENSE[] SEC("license") = "GPL";
