// Finds the number under the top-level key "status" in a JSON object.
// packet: 02000000000102000000000288b57b226d7367223a2261205c227374617475735c223a2031222c22696e6e6572223a7b22737461747573223a377d2c22737461747573223a2035303331322c226f6b223a66616c73657d
// returns: 12879933

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct parser {
  char text[256];
  int len, pos;
};

static int peek(struct parser *p) {
  return p->pos < p->len ? p->text[p->pos] : 0;
}

// Leaves the parser after the closing quote.
static int skip_string(struct parser *p) {
  int start = p->pos;
  while (peek(p) && peek(p) != '"')
    p->pos += peek(p) == '\\' ? 2 : 1;
  if (!peek(p))
    return -1;
  return p->pos++ - start;
}

SEC("tc")
int json_field(struct __sk_buff *skb) {
  struct parser p;
  p.pos = 0;
  p.len = skb->len - ETH_HLEN;
  if (p.len < 1 || p.len > sizeof(p.text) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, p.text, p.len))
    return 0;

  int depth = 0, c;
  while ((c = peek(&p))) {
    p.pos++;
    if (c == '{' || c == '[') {
      depth++;
    } else if (c == '}' || c == ']') {
      depth--;
    } else if (c == '"') {
      const char *key = p.text + p.pos;
      if (skip_string(&p) != 6 || depth != 1 ||
          __builtin_memcmp(key, "status", 6) || peek(&p) != ':')
        continue;
      do
        p.pos++;
      while (peek(&p) == ' ');
      __u32 value = 0;
      for (; (c = peek(&p)) >= '0' && c <= '9'; p.pos++)
        value = value * 10 + c - '0';
      return (value * 256 + p.pos) & 0x7fffffff;
    }
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
