// Splits a CSV record with quoted fields and hashes the chosen column.
// packet: 02000000000102000000000288b5313034322c22446f652c204a616e65222c227361696420222268692222207477696365222c2c37372e350a
// returns: 1466947391

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_COLUMNS 12

struct span {
  __u16 start, len;
};

__u32 wanted_column = 2;

static int split(const char *s, int len, struct span *columns) {
  int count = 0, start = 0;
  bool quoted = false;
  for (int i = 0; i < len; i++) {
    if (s[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && (s[i] == ',' || s[i] == '\n')) {
      if (count == MAX_COLUMNS)
        return -1;
      columns[count++] = (struct span){start, i - start};
      start = i + 1;
      if (s[i] == '\n')
        return count;
    }
  }
  return -1;
}

SEC("xdp")
int csv_column(struct xdp_md *ctx) {
  const char *text = (char *)(long)ctx->data + ETH_HLEN;
  const char *end = (char *)(long)ctx->data_end;
  if (text >= end)
    return 0;

  struct span columns[MAX_COLUMNS];
  int count = split(text, end - text, columns);
  __u32 wanted = wanted_column;
  if (count < 0 || wanted >= count)
    return 1;

  struct span c = columns[wanted];
  __u32 hash = count;
  for (int i = 0; i < c.len; i++)
    hash = hash * 31 + text[c.start + i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
