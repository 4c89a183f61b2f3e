// Turns a mangled nested C++ name into its readable form for a profile.
// packet: 02000000000102000000000288b55f5a4e3573746f7265356361636865384c72755461626c6543324576000000000000000000000000000000000000
// returns: 8196

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct symbol {
  char text[80];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 2048);
  __type(key, struct symbol);
  __type(value, __u64);
} samples SEC(".maps");

static int append(struct symbol *s, int at, const char *from, int n) {
  if (at < 0 || at + n >= sizeof(s->text))
    return -1;
  __builtin_memcpy(s->text + at, from, n);
  return at + n;
}

SEC("tc")
int demangle_symbol(struct __sk_buff *skb) {
  char in[96];
  int len = skb->len - ETH_HLEN;
  if (len > sizeof(in))
    len = sizeof(in);
  if (len < 4 || bpf_skb_load_bytes(skb, ETH_HLEN, in, len) || in[0] != '_' ||
      in[1] != 'Z')
    return 0;
  bool nested = in[2] == 'N';
  int i = 2 + nested, out = 0, parts = 0, last = 0, last_len = 0;
  struct symbol s = {};
  if (in[i] == 'K')
    i++;
  while (i < len && in[i] != 'E') {
    if (parts++)
      out = append(&s, out, "::", 2);
    if (in[i] == 'C' || in[i] == 'D') {
      if (in[i] == 'D')
        out = append(&s, out, "~", 1);
      i += 2;
    } else {
      int n = 0;
      while (i < len && n < 100 && in[i] >= '0' && in[i] <= '9')
        n = n * 10 + in[i++] - '0';
      if (!n || n > len - i)
        return 1;
      last = i;
      last_len = n;
      i += n;
    }
    out = append(&s, out, in + last, last_len);
    if (out < 0)
      return 2;
    if (!nested)
      break;
  }
  __u64 one = 1, *count = bpf_map_lookup_elem(&samples, &s);
  if (count)
    ++*count;
  else
    bpf_map_update_elem(&samples, &s, &one, BPF_NOEXIST);
  return out << 8 | parts;
}

char LICENSE[] SEC("license") = "GPL";
