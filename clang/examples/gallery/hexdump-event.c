// Sends the start of a packet to user space as the lines of a hex dump.
// packet: 0200000000010200000000020800450000331234400040113c4ac0000201c63364079c40270f001f00005265616461626c6520746578742c207468656e200102ff
// returns: 1250926742

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#define PER_LINE 16
#define MAX_LINES 6

struct line {
  char hex[3 * PER_LINE];
  char text[PER_LINE];
};

struct dump {
  __u32 lines;
  struct line line[MAX_LINES];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} dumps SEC(".maps");

static void format_line(struct line *l, const __u8 *bytes, int n) {
  __builtin_memset(l, ' ', sizeof(*l));
  for (int i = 0; i < n; i++) {
    l->hex[3 * i] = "0123456789abcdef"[bytes[i] / 16];
    l->hex[3 * i + 1] = "0123456789abcdef"[bytes[i] % 16];
    l->text[i] = bytes[i] >= ' ' && bytes[i] < 127 ? bytes[i] : '.';
  }
}

SEC("xdp")
int hexdump_event(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct dump *d = bpf_ringbuf_reserve(&dumps, sizeof(*d), 0);
  if (!d)
    return 0;

  d->lines = 0;
  for (int left = end - data; left > 0 && d->lines < MAX_LINES;
       left -= PER_LINE) {
    format_line(&d->line[d->lines], data + d->lines * PER_LINE,
                left < PER_LINE ? left : PER_LINE);
    d->lines++;
  }

  const char *text = (const char *)d->line;
  __u32 hash = 0;
  for (__u32 i = 0; i < d->lines * sizeof(struct line); i++)
    hash = hash * 31 + text[i];
  bpf_ringbuf_submit(d, 0);
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
