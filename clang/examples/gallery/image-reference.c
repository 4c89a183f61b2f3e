// Splits a container image reference and admits only pinned images of known registries.
// packet: 02000000000102000000000288b572656769737472792e6578616d706c653a353030302f7465616d2f6170692d7365727665723a76312e34407368613235363a3366336633663366336633663366336633663366336633663366336633663366336633663366336633663366336633663366336633663366336633663366336600
// returns: 7474945

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct reference {
  int registry_end, tag, digest, end;
};

struct repository {
  char name[40];
};
char trusted[2][32] = {"mirror.example", "registry.example:5000"};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, struct repository);
  __type(value, __u32);
} pulls SEC(".maps");

static bool split(const char *s, struct reference *r) {
  bool host_like = false;
  int i;
  for (i = 0; s[i]; i++) {
    if (r->digest)
      continue;
    switch (s[i]) {
    case '/':
      if (host_like && !r->registry_end)
        r->registry_end = i;
      r->tag = 0;
      break;
    case ':':
      r->tag = i;
      host_like = true;
      break;
    case '.':
      host_like = true;
      break;
    case '@':
      r->digest = i;
      break;
    default:
      if (s[i] <= ' ')
        return false;
    }
  }
  r->end = i;
  return i > 0;
}

static bool pinned(const char *s) {
  if (__builtin_strncmp(s, "@sha256:", 8))
    return false;
  int n = 0;
  for (s += 8; (*s >= '0' && *s <= '9') || (*s >= 'a' && *s <= 'f'); s++)
    n++;
  return n == 64 && !*s;
}

SEC("tc")
int image_reference(struct __sk_buff *skb) {
  char text[160] = {};
  __u32 len = skb->len - ETH_HLEN;
  struct reference r = {};
  if (!len || len >= sizeof(text) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, text, len) || !split(text, &r))
    return 0;
  if (!r.digest || !pinned(text + r.digest))
    return 1;
  text[r.registry_end] = 0;
  int which = 0;
  while (which < 2 &&
         __builtin_strncmp(text, trusted[which], sizeof(trusted[0])))
    which++;
  if (which == 2)
    return 2;
  struct repository repo = {};
  int size = (r.tag ? r.tag : r.digest) - r.registry_end - 1;
  if (size <= 0 || size >= sizeof(repo.name))
    return 3;
  __builtin_memcpy(repo.name, text + r.registry_end + 1, size);
  __u32 *old = bpf_map_lookup_elem(&pulls, &repo), count = old ? *old + 1 : 1;
  bpf_map_update_elem(&pulls, &repo, &count, BPF_ANY);
  return r.end << 16 | size << 8 | which;
}

char LICENSE[] SEC("license") = "GPL";
