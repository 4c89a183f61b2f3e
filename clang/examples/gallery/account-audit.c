// Inspects the lines written to a passwd file for new superusers and login shells.
// packet: 02000000000102000000000288b56461656d6f6e3a783a313a313a3a2f7573722f7362696e3a2f7573722f7362696e2f6e6f6c6f67696e0a6b696d3a783a313030313a313030313a4b696d3a2f686f6d652f6b696d3a2f62696e2f626173680a746f6f723a3a303a303a3a2f726f6f743a2f62696e2f73680a
// returns: 775

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define FIELDS 7

enum { SUPERUSER = 1, NO_PASSWORD = 2, LOGIN_SHELL = 4 };

struct span {
  __u16 start, length;
};

struct buffer {
  char text[512];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct buffer);
} buffers SEC(".maps");

static int judge(const char *text, const struct span *f) {
  int findings = 0;
  if (f[1].length == 0)
    findings |= NO_PASSWORD;
  bool root =
      f[0].length == 4 && !__builtin_memcmp(text + f[0].start, "root", 4);
  if (!root && f[2].length == 1 && text[f[2].start] == '0')
    findings |= SUPERUSER;
  if (f[6].length >= 2) {
    const char *tail = text + f[6].start + f[6].length - 2;
    if (tail[0] == 's' && tail[1] == 'h')
      findings |= LOGIN_SHELL;
  }
  return findings;
}

SEC("xdp")
int account_audit(struct xdp_md *ctx) {
  __u32 zero = 0;
  struct buffer *b = bpf_map_lookup_elem(&buffers, &zero);
  int len = bpf_xdp_get_buff_len(ctx) - ETH_HLEN;
  if (!b || len <= 0 || len > sizeof(b->text) ||
      bpf_xdp_load_bytes(ctx, ETH_HLEN, b->text, len))
    return 0;

  struct span fields[FIELDS];
  int count = 0, start = 0, accounts = 0, findings = 0;
  for (int i = 0; i < len; i++) {
    char c = b->text[i];
    if (c != ':' && c != '\n')
      continue;
    if (count == FIELDS)
      return 1;
    fields[count++] = (struct span){start, i - start};
    start = i + 1;
    if (c == '\n') {
      if (count != FIELDS)
        return 1;
      findings |= judge(b->text, fields);
      accounts++;
      count = 0;
    }
  }
  return accounts << 8 | findings;
}

char LICENSE[] SEC("license") = "GPL";
