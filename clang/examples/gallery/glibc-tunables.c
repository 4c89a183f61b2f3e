// Removes the malformed and unknown settings from a GLIBC_TUNABLES variable.
// packet: 02000000000102000000000288b5474c4942435f54554e41424c45533d676c6962632e6d616c6c6f632e6172656e615f6d61783d323a676c6962632e6d616c6c6f632e6d78666173743d676c6962632e6d616c6c6f632e6d78666173743d413a676c6962632e6370752e783d313a676c6962632e707468726561642e727365713d30783000
// returns: 48130

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct scratch {
  char in[512], out[512];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct scratch);
} buffers SEC(".maps");

static const char known[][28] = {
    "glibc.malloc.arena_max", "glibc.malloc.mxfast",
    "glibc.malloc.tcache_count", "glibc.pthread.rseq"};

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int equals(const char *s, __u32 n, const char *word) {
  __u32 i = 0;
  while (i < n && word[i] && s[i] == word[i])
    i++;
  return i == n && !word[i];
}

static int acceptable(const char *s, __u32 size) {
  __u32 name = 0;
  while (name < size && s[name] != '=')
    name++;
  if (name + 1 >= size)
    return 0;
  __u32 i = name + 1;
  int hex = size - i > 2 && s[i] == '0' && s[i + 1] == 'x';
  for (i += 2 * hex; i < size; i++)
    if (!is_digit(s[i]) && !(hex && s[i] >= 'a' && s[i] <= 'f'))
      return 0;
  for (int k = 0; k < 4; k++)
    if (equals(s, name, known[k]))
      return 1;
  return 0;
}

SEC("tc")
int glibc_tunables(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct scratch *s = bpf_map_lookup_elem(&buffers, &zero);
  if (!s)
    return 0;
  __u32 len = skb->len - ETH_HLEN;
  if (len > sizeof(s->in))
    len = sizeof(s->in);
  if (!len || bpf_skb_load_bytes(skb, ETH_HLEN, s->in, len))
    return 0;

  if (len <= 15 || !equals(s->in, 15, "GLIBC_TUNABLES="))
    return 0;
  __u32 start = 15, kept = 0, dropped = 0;
  for (__u32 i = start; i < len; i++) {
    if (s->in[i] && s->in[i] != ':')
      continue;
    if (acceptable(s->in + start, i - start)) {
      if (kept)
        s->out[kept++] = ':';
      while (start < i)
        s->out[kept++] = s->in[start++];
    } else {
      dropped++;
    }
    start = i + 1;
    if (!s->in[i]) {
      for (__u32 j = kept; j <= i - 15; j++)
        s->out[j] = 0;
      if (bpf_skb_store_bytes(skb, ETH_HLEN + 15, s->out, i - 14, 0))
        return 1;
      return kept << 10 | dropped;
    }
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
