// Reports the actions of a find command that run programs or remove files.
// packet: 02000000000102000000000288b566696e64002f7661722f6c6f67002f746d700028002d6e616d65002d64656c657465002d6f002d6d74696d65002b370029002d65786563002f62696e2f726d002d66007b7d003b002d7072696e7400
// returns: 102402

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum state { ROOTS, EXPRESSION, OPERAND, PROGRAM, COMMAND };

struct scan {
  struct xdp_md *ctx;
  __u32 offset, size;
  enum state state;
  int roots, depth, risk;
};

static int same(const char *a, const char *b) {
  while (*a && *a == *b)
    a++, b++;
  return *a == *b;
}

static const struct {
  char name[10];
  __u8 next, risk;
} primaries[] = {{"-name", OPERAND, 0},      {"-path", OPERAND, 0},
                 {"-type", OPERAND, 0},      {"-mtime", OPERAND, 0},
                 {"-perm", OPERAND, 2},      {"-fprint", OPERAND, 4},
                 {"-delete", EXPRESSION, 8}, {"-exec", PROGRAM, 5},
                 {"-execdir", PROGRAM, 5}};

static long argument(__u32 index, void *context) {
  struct scan *s = context;
  char word[32];
  __u32 n = 0, base = 0;
  for (char c;;) {
    if (s->offset >= s->size || bpf_xdp_load_bytes(s->ctx, s->offset++, &c, 1))
      return 1;
    if (!c)
      break;
    if (n < sizeof(word) - 1)
      word[n++] = c;
    if (c == '/')
      base = n;
  }
  word[n] = 0;
  if (!index)
    return !same(word + base, "find");
  if (s->state == ROOTS && word[0] != '-' && word[0] != '(' && word[0] != '!') {
    s->roots++;
  } else if (s->state == OPERAND) {
    s->state = EXPRESSION;
  } else if (s->state == PROGRAM) {
    if (same(word + base, "sh") || same(word + base, "rm"))
      s->risk += 20;
    s->state = COMMAND;
  } else if (s->state == COMMAND) {
    if (same(word, ";") || same(word, "+"))
      s->state = EXPRESSION;
  } else {
    s->state = EXPRESSION;
    s->depth += same(word, "(") - same(word, ")");
    for (unsigned i = 0; i < sizeof(primaries) / sizeof(*primaries); i++)
      if (same(word, primaries[i].name)) {
        s->state = primaries[i].next;
        s->risk += primaries[i].risk;
      }
  }
  return s->depth < 0;
}

SEC("xdp")
int find_actions(struct xdp_md *ctx) {
  struct scan s = {
      .ctx = ctx, .offset = ETH_HLEN, .size = bpf_xdp_get_buff_len(ctx)};
  bpf_loop(s.size, argument, &s, 0);
  if (s.depth || s.state > EXPRESSION)
    return 1;
  return s.risk << 12 | s.roots;
}

char LICENSE[] SEC("license") = "GPL";
