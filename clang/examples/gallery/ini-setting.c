// Finds the port in the server section of an INI file that is being written.
// packet: 02000000000102000000000288b53b206d61696e0a5b636c69656e745d0a706f72743d310a0a5b20736572766572205d0a20206e616d65203d20610a2020706f7274203d2038343433203b20746c730a
// returns: 467195

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct slice {
  const char *p;
  int len;
};

struct slice_pair {
  struct slice left, right;
};

static struct slice trim(struct slice s) {
  while (s.len && (*s.p == ' ' || *s.p == '\t')) {
    s.p++;
    s.len--;
  }
  while (s.len && (s.p[s.len - 1] == ' ' || s.p[s.len - 1] == '\r'))
    s.len--;
  return s;
}

static struct slice_pair split(struct slice s, char at) {
  for (int i = 0; i < s.len; i++)
    if (s.p[i] == at)
      return (struct slice_pair){{s.p, i}, {s.p + i + 1, s.len - i - 1}};
  return (struct slice_pair){s, {s.p, 0}};
}

static bool equals(struct slice s, const char *word) {
  return s.len == __builtin_strlen(word) && !__builtin_memcmp(s.p, word, s.len);
}

SEC("xdp")
int ini_setting(struct xdp_md *ctx) {
  char text[80];
  int len = bpf_xdp_get_buff_len(ctx) - ETH_HLEN;
  if (len > (int)sizeof(text))
    len = sizeof(text);
  if (len <= 0 || bpf_xdp_load_bytes(ctx, ETH_HLEN, text, len))
    return 0;
  struct slice rest = {text, len};
  bool in_server = false;
  for (int number = 1; rest.len; number++) {
    struct slice_pair cut = split(rest, '\n');
    rest = cut.right;
    struct slice line = trim(split(cut.left, ';').left);
    if (line.len >= 2 && line.p[0] == '[') {
      in_server =
          equals(trim((struct slice){line.p + 1, line.len - 2}), "server");
      continue;
    }
    cut = split(line, '=');
    if (!in_server || !equals(trim(cut.left), "port"))
      continue;
    struct slice value = trim(cut.right);
    int port = 0;
    for (int i = 0; i < value.len; i++) {
      if (value.p[i] < '0' || value.p[i] > '9' || port > 6553)
        return 1;
      port = port * 10 + value.p[i] - '0';
    }
    return number << 16 | port;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
