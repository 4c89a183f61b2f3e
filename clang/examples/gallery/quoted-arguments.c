// Joins the arguments of an exec into one line, quoted as a shell would need.
// packet: 02000000000102000000000288b567726570002d7200697427732068657265002f7372762f6d792066696c6573002d2d636f6c6f723d6175746f00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 327782

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define ARGS_SIZE 96
#define LINE_SIZE 160

struct event {
  __u16 arguments, length;
  bool truncated;
  char line[LINE_SIZE];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

static void put(struct event *e, char c) {
  if (e->length < LINE_SIZE)
    e->line[e->length++] = c;
  else
    e->truncated = true;
}

static bool needs_quotes(const char *s) {
  for (; *s; s++)
    if (*s <= ' ' || *s == '\'' || *s == '"' || *s == '$' || *s == '*' ||
        *s == ';' || *s == '\\')
      return true;
  return false;
}

SEC("xdp")
int quoted_arguments(struct xdp_md *ctx) {
  char args[ARGS_SIZE + 1];
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, args, ARGS_SIZE))
    return 0;
  args[ARGS_SIZE] = 0;
  struct event *e = bpf_ringbuf_reserve(&events, sizeof(*e), 0);
  if (!e)
    return 1;
  e->arguments = e->length = 0;
  e->truncated = false;

  for (int i = 0; i < ARGS_SIZE && args[i]; i++) {
    if (e->arguments++)
      put(e, ' ');
    bool quoted = needs_quotes(&args[i]);
    if (quoted)
      put(e, '\'');
    for (; args[i]; i++) {
      if (args[i] == '\'') {
        put(e, '\'');
        put(e, '\\');
        put(e, '\'');
      }
      put(e, args[i]);
    }
    if (quoted)
      put(e, '\'');
  }
  int result = e->arguments << 16 | e->length << 1 | e->truncated;
  bpf_ringbuf_submit(e, 0);
  return result;
}

char LICENSE[] SEC("license") = "GPL";
