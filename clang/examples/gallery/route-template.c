// Replaces the identifiers in a URL path by a star so that metrics stay few.
// packet: 02000000000102000000000288b52f6170692f76322f75736572732f34383231332f6f72646572732f39663865376436632d316132622d346333642d386539662d3061316232633364346535662f6974656d733f706167653d32
// returns: 1520384396

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct route {
  char text[64];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct route);
  __type(value, __u64);
} hits SEC(".maps");

static int is_identifier(const char *s, int len) {
  int digits = 0;
  for (int i = 0; i < len; i++) {
    if (s[i] >= '0' && s[i] <= '9')
      digits++;
    else if (s[i] != '-' && (s[i] < 'a' || s[i] > 'f'))
      return 0;
  }
  return digits > 0 && (digits == len || len >= 8);
}

static int make_template(const char *path, int len, char *out, int room) {
  int used = 0, i = 0;
  while (i < len && path[i] == '/') {
    int start = ++i;
    while (i < len && path[i] != '/' && path[i] != '?')
      i++;
    const char *part = path + start;
    int size = i - start;
    if (is_identifier(part, size)) {
      part = "*";
      size = 1;
    }
    if (used + 1 + size >= room)
      break;
    out[used++] = '/';
    __builtin_memcpy(out + used, part, size);
    used += size;
  }
  return used;
}

SEC("xdp")
int route_template(struct xdp_md *ctx) {
  char path[160];
  int len = bpf_xdp_get_buff_len(ctx) - ETH_HLEN;
  if (len > (int)sizeof(path))
    len = sizeof(path);
  if (len <= 0 || bpf_xdp_load_bytes(ctx, ETH_HLEN, path, len))
    return 0;

  struct route route = {};
  int used = make_template(path, len, route.text, sizeof(route.text));
  __u64 one = 1, *count = bpf_map_lookup_elem(&hits, &route);
  if (count)
    __sync_fetch_and_add(count, 1);
  else
    bpf_map_update_elem(&hits, &route, &one, BPF_NOEXIST);
  __u32 result = 0;
  for (int i = 0; i < used; i++)
    result = result * 31 + route.text[i];
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
