// Joins the partial records of a container runtime log into whole lines and sends them to a ring buffer.
// packet: 02000000000102000000000288b5323032352d30332d30315431303a30303a30302e315a207374646f7574205020474554202f63617274200a323032352d30332d30315431303a30303a30302e325a207374646572722046207761726e696e673a20736c6f77206469736b0a323032352d30332d30315431303a30303a30302e335a207374646f7574205020746f6f6b203132206d732c200a323032352d30332d30315431303a30303a30302e345a207374646f7574204620737461747573203230300a
// returns: 2050

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_LINE 240

struct line {
  __u32 length;
  __u32 truncated;
  char text[MAX_LINE];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 2);
  __type(key, __u32);
  __type(value, struct line);
} pending SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} lines SEC(".maps");

static const char *find(const char *p, const char *end, char c) {
  for (; p < end; p++)
    if (*p == c)
      return p;
  return NULL;
}

static void append(struct line *line, const char *text, __u32 size) {
  if (line->length > MAX_LINE)
    line->length = 0;
  if (size > MAX_LINE - line->length) {
    size = MAX_LINE - line->length;
    line->truncated = 1;
  }
  char *to = line->text + line->length;
  line->length += size;
  while (size--)
    *to++ = *text++;
}

SEC("xdp")
int container_log_join(struct xdp_md *ctx) {
  const char *p = (const char *)(long)ctx->data + ETH_HLEN;
  const char *end = (const char *)(long)ctx->data_end;
  int sent = 0, bytes = 0;

  for (const char *newline; (newline = find(p, end, '\n')); p = newline + 1) {
    // A record is a time, a stream, P or F, and the text.
    const char *field = find(p, newline, ' ');
    if (!field || newline - field < 10 || field[7] != ' ' || field[9] != ' ')
      continue;
    __u32 stream;
    if (!__builtin_memcmp(field + 1, "stdout", 6))
      stream = 0;
    else if (!__builtin_memcmp(field + 1, "stderr", 6))
      stream = 1;
    else
      continue;
    struct line *line = bpf_map_lookup_elem(&pending, &stream);
    if (!line)
      return 0;
    append(line, field + 10, newline - field - 10);
    if (field[8] != 'F')
      continue;
    if (!bpf_ringbuf_output(&lines, line,
                            offsetof(struct line, text) + line->length, 0)) {
      sent++;
      bytes += line->length;
    }
    line->length = line->truncated = 0;
  }
  return sent * 1000 + bytes;
}

char LICENSE[] SEC("license") = "GPL";
