// Audits a line written to authorized_keys for its restrictions and for the type inside its key.
// packet: 02000000000102000000000288b572657374726963742c66726f6d3d2231302e302e302e302f382c3139322e302e322e2a222c636f6d6d616e643d222f62696e2f6261636b7570205c226461696c795c2222207373682d65643235353139204141414143334e7a6143316c5a4449314e5445354141414149474a685932743163474a685932743163474a685932743163474a685932743163474a685932743163444178206261636b75700a
// returns: 5107

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum { RESTRICT = 1, FROM = 2, COMMAND = 4, ENVIRONMENT = 8 };

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

static const char *find(const char *p, const char *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static int sextet(char c) {
  if (c >= 'A' && c <= 'Z')
    return c - 'A';
  if (c >= 'a' && c <= 'z')
    return c - 'a' + 26;
  if (is_digit(c))
    return c - '0' + 52;
  return c == '+' ? 62 : c == '/' ? 63 : -1;
}

SEC("xdp")
int authorized_key_options(struct xdp_md *ctx) {
  const char *p = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  p += ETH_HLEN;
  if (p >= end || *p == '#')
    return 0;
  int flags = 0;
  if (!starts_with(p, end, "ssh-") && !starts_with(p, end, "ecdsa-")) {
    do {
      if (starts_with(p, end, "restrict"))
        flags |= RESTRICT;
      else if (starts_with(p, end, "from="))
        flags |= FROM;
      else if (starts_with(p, end, "command="))
        flags |= COMMAND;
      else if (starts_with(p, end, "environment="))
        flags |= ENVIRONMENT;
      for (int quoted = 0; p < end && (quoted || (*p != ',' && *p != ' '));
           p++) {
        if (*p == '\\' && p + 1 < end)
          p++;
        else if (*p == '"')
          quoted = !quoted;
      }
      if (p == end)
        return 1;
    } while (*p++ == ',');
  }
  const char *type = p;
  p = find(p, end, ' ');
  __u32 type_size = p - type;
  if (p == end || type_size > 28)
    return 1;
  __u8 blob[32];
  __u32 bytes = 0, bits = 0, pending = 0;
  int digit;
  for (p++; p < end && (digit = sextet(*p)) >= 0; p++) {
    pending = pending << 6 | digit;
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      if (bytes < sizeof(blob))
        blob[bytes] = pending >> bits;
      bytes++;
    }
  }
  if (bytes < 4 + type_size || be32(blob) != type_size)
    return 2;
  for (__u32 i = 0; i < type_size; i++)
    if (blob[4 + i] != type[i])
      return 2;
  if (flags & ENVIRONMENT || !(flags & FROM))
    return 3;
  return bytes * 100 + flags;
}

char LICENSE[] SEC("license") = "GPL";
