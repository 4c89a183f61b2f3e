// Rewrites a path for a Windows share, replacing forbidden characters and device names.
// packet: 02000000000102000000000288b57265706f7274732f323032363a2d51343f2f4175782e7478742f636f6d332f6e6f7465732e2d2e00
// returns: 505

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u64);
} rewrites SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static __u8 *find(__u8 *p, __u8 *end, __u8 c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static int is_device(const __u8 *s, int n) {
  static const char devices[] = "conprnauxnulcomlpt";
  int stem = 0;
  while (stem < n && s[stem] != '.')
    stem++;
  if (stem != 3 && !(stem == 4 && is_digit(s[3])))
    return 0;
  for (int d = stem == 3 ? 0 : 12; d < (stem == 3 ? 12 : 18); d += 3)
    if (lower(s[0]) == devices[d] && lower(s[1]) == devices[d + 1] &&
        lower(s[2]) == devices[d + 2])
      return 1;
  return 0;
}

static int forbidden(__u8 c) {
  for (const char *f = "<>:\"\\|?*"; *f; f++)
    if (c == *f)
      return 1;
  return c < ' ';
}

static int repair(__u8 *s, int n) {
  int changes = 0;
  if (is_device(s, n)) {
    s[2] = '_';
    changes++;
  }
  for (int i = 0; i < n; i++)
    if (forbidden(s[i])) {
      s[i] = '_';
      changes++;
    }
  while (n > 0 && (s[n - 1] == '.' || s[n - 1] == ' ')) {
    s[--n] = '_';
    changes++;
  }
  return changes;
}

SEC("xdp")
int share_file_names(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *name = data + ETH_HLEN, *stop = find(name, end, 0);
  int changes = 0, components = 0;
  while (name < stop) {
    __u8 *slash = find(name, stop, '/');
    if (slash - name > 255)
      return 1;
    changes += repair(name, slash - name);
    components++;
    name = slash + 1;
  }
  __u32 zero = 0;
  __u64 *total = bpf_map_lookup_elem(&rewrites, &zero);
  if (!total)
    return 0;
  *total += changes;
  return components * 100 + changes;
}

char LICENSE[] SEC("license") = "GPL";
