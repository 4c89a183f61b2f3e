// Walks a sed script and denies the commands and flags that write files or run a shell.
// packet: 02000000000102000000000288b5312c2f5e656e645c2f782f643b20737c2f7573722f286c6962297c2f6f70742f5c317c673b2f5e232f217b792f6162632f78797a2f3b707d3b2471
// returns: 702

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct script {
  const char *text;
  __u32 at, size;
};

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static char peek(struct script *s) {
  return s->at < s->size ? s->text[s->at] : 0;
}

static int skip_to(struct script *s, char delimiter) {
  while (s->at < s->size) {
    char c = s->text[s->at++];
    if (c == delimiter)
      return 1;
    if (c == '\\' && s->at < s->size)
      s->at++;
  }
  return 0;
}

static int skip_address(struct script *s) {
  if (peek(s) == '/') {
    s->at++;
    return skip_to(s, '/');
  }
  while (is_digit(peek(s)) || peek(s) == '$' || peek(s) == '~')
    s->at++;
  return 1;
}

SEC("xdp")
int sed_script_guard(struct xdp_md *ctx) {
  char *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  if (data + ETH_HLEN >= end)
    return 0;
  struct script s = {data + ETH_HLEN, 0, end - data - ETH_HLEN};
  int commands = 0, depth = 0, substitutions = 0;
  while (peek(&s)) {
    char c = peek(&s);
    if (c == ';' || c == ' ' || c == '\n') {
      s.at++;
      continue;
    }
    if (!skip_address(&s))
      return 1;
    if (peek(&s) == ',') {
      s.at++;
      if (!skip_address(&s))
        return 1;
    }
    while (peek(&s) == '!' || peek(&s) == ' ')
      s.at++;
    if (!(c = peek(&s)))
      return 1;
    s.at++;
    switch (c) {
    case 'e':
    case 'w':
    case 'W':
      return 2;
    case '{':
      depth++;
      break;
    case '}':
      if (!depth--)
        return 1;
      break;
    case 'a':
    case 'i':
    case 'c':
    case '#':
      skip_to(&s, '\n');
      break;
    case 's':
    case 'y': {
      char delimiter = peek(&s);
      if (!delimiter)
        return 1;
      s.at++;
      if (!skip_to(&s, delimiter) || !skip_to(&s, delimiter))
        return 1;
      for (; (c = peek(&s)) && c != ';' && c != '\n' && c != '}'; s.at++)
        if (c == 'e' || c == 'w')
          return 2;
      substitutions++;
      break;
    }
    }
    commands++;
  }
  return depth ? 1 : commands * 100 + substitutions;
}

char LICENSE[] SEC("license") = "GPL";
