// Parses a binfmt_misc registration and denies those that would capture native programs or inherit credentials.
// packet: 02000000000102000000000288b53a71656d752d61726d3a4d3a303a5c783766454c465c7830315c7830315c7830315c7830305c7830325c7830305c7832385c7830303a5c7866665c7866665c7866665c7866665c7866665c7866665c7866665c7830305c7866655c7866665c7866665c7866663a2f7573722f62696e2f71656d752d61726d3a46
// returns: 1203

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum { NAME, KIND, OFFSET, MAGIC, MASK, INTERPRETER, FLAGS, FIELDS };
struct registration {
  char field[FIELDS][64];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct registration);
} scratch SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

static const __u8 native[] = {0x7f, 'E', 'L', 'F', 2, 1, 1, 0, 0,    0,
                              0,    0,   0,   0,   0, 0, 3, 0, 0x3e, 0};

static int nibble(char c) {
  return is_digit(c)                          ? c - '0'
         : (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10
                                              : -1;
}

SEC("xdp")
int binfmt_register(struct xdp_md *ctx) {
  const char *p = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  p += ETH_HLEN;
  __u32 zero = 0;
  struct registration *r = bpf_map_lookup_elem(&scratch, &zero);
  if (!r || p >= end)
    return 0;
  char separator = *p++;
  __u8 size[FIELDS] = {};
  int n = 0;
  while (p < end && *p != '\n') {
    char c = *p++;
    if (c == separator) {
      if (++n == FIELDS)
        return 1;
      continue;
    }
    if (c == '\\' && (n == MAGIC || n == MASK) && end - p >= 3 && *p == 'x') {
      int high = nibble(p[1]), low = nibble(p[2]);
      if (high < 0 || low < 0)
        return 1;
      c = high << 4 | low;
      p += 3;
    }
    if (size[n] == sizeof(r->field[n]))
      return 1;
    r->field[n][size[n]++] = c;
  }
  if (n != FLAGS || size[KIND] != 1 ||
      (size[MASK] && size[MASK] != size[MAGIC]))
    return 1;
  for (int i = 0; i < size[FLAGS]; i++)
    if (r->field[FLAGS][i] == 'C')
      return 2;
  if (!starts_with(r->field[INTERPRETER],
                   r->field[INTERPRETER] + size[INTERPRETER], "/usr/"))
    return 2;
  __u32 offset = 0;
  for (int i = 0; i < size[OFFSET]; i++) {
    if (!is_digit(r->field[OFFSET][i]) || offset > 256)
      return 1;
    offset = offset * 10 + r->field[OFFSET][i] - '0';
  }
  if (r->field[KIND][0] != 'M')
    return 4;
  int differences = 0;
  for (__u32 i = 0; i < size[MAGIC] && offset + i < sizeof(native); i++) {
    __u8 mask = size[MASK] ? r->field[MASK][i] : 0xff;
    differences += ((r->field[MAGIC][i] ^ native[offset + i]) & mask) != 0;
  }
  return differences ? size[MAGIC] * 100 + differences : 3;
}

char LICENSE[] SEC("license") = "GPL";
