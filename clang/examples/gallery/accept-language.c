// Picks the supported language that an Accept-Language value weighs highest.
// packet: 02000000000102000000000288b570742d42522c2070743b713d302e392c2064652d43483b713d302e37352c2066723b713d302e382c20656e3b713d302e352c202a3b713d302e3100
// returns: 131872

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define LANGUAGES 5

static const char supported[LANGUAGES][3] = {"en", "de", "fr", "es", "ja"};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, LANGUAGES);
  __type(key, __u32);
  __type(value, __u64);
} choices SEC(".maps");

// Reads a weight such as 0.75 in thousandths.
static int weight(const char *s) {
  if (*s == '1')
    return 1000;
  if (s[0] != '0' || s[1] != '.')
    return 0;
  int value = 0;
  s += 2;
  for (int scale = 100; scale && *s >= '0' && *s <= '9'; scale /= 10)
    value += (*s++ - '0') * scale;
  return value;
}

static int language(const char *s) {
  for (int i = 0; i < LANGUAGES; i++)
    if (s[0] == supported[i][0] && s[1] == supported[i][1] &&
        (s[2] < 'a' || s[2] > 'z'))
      return i;
  return -1;
}

SEC("xdp")
int accept_language(struct xdp_md *ctx) {
  char value[96] = {};
  __u32 len = bpf_xdp_get_buff_len(ctx) - ETH_HLEN;
  if (len >= sizeof(value))
    len = sizeof(value) - 1;
  if (!len || bpf_xdp_load_bytes(ctx, ETH_HLEN, value, len))
    return 0;

  __u32 best = 0;
  int best_weight = 0;
  for (const char *p = value; *p;) {
    while (*p == ' ' || *p == ',')
      p++;
    int index = language(p), q = 1000;
    for (; *p && *p != ','; p++)
      if (p[0] == ';' && p[1] == 'q' && p[2] == '=')
        q = weight(p + 3);
    if (index >= 0 && q > best_weight) {
      best = index;
      best_weight = q;
    }
  }
  __u64 *count = bpf_map_lookup_elem(&choices, &best);
  if (count)
    ++*count;
  return best << 16 | best_weight;
}

char LICENSE[] SEC("license") = "GPL";
