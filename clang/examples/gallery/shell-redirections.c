// Finds the redirections of a shell command that open sockets or write system files.
// packet: 02000000000102000000000288b56563686f202261203e20622220323e2631203e3e2f6574632f2263726f6e2e64222f6a6f623b20636174203c202f6574632f686f737473203e20272f746d702f6f75742066696c65272023203e202f6574632f7800
// returns: 1051656

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct lexer {
  const __u8 *at, *end;
};

struct target {
  char path[64];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} alerts SEC(".maps");

static int starts(const __u8 *p, const __u8 *end, const char *word) {
  for (; *word; p++, word++)
    if (p >= end || *p != *word)
      return 0;
  return 1;
}

static int peek(const struct lexer *l) { return l->at < l->end ? *l->at : 0; }

static int is_operator(int c) {
  return c == '<' || c == '>' || c == '|' || c == '&' || c == ';' || c == '\n';
}

static int read_word(struct lexer *l, struct target *out) {
  int n = 0, quote = 0;
  for (int c; (c = peek(l)) && (quote || (c != ' ' && !is_operator(c)));) {
    l->at++;
    if (c == quote) {
      quote = 0;
      continue;
    }
    if (!quote && (c == '"' || c == '\'')) {
      quote = c;
      continue;
    }
    if (c == '\\' && quote != '\'' && peek(l))
      c = *l->at++;
    if (n < (int)sizeof(out->path) - 1)
      out->path[n++] = c;
  }
  return n;
}

SEC("xdp")
int shell_redirections(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = data + ETH_HLEN;
  if (p >= end)
    return 0;

  struct lexer l = {p, end};
  int pending = 0, redirections = 0, flagged = 0, words = 0;
  for (int c; (c = peek(&l)) && c != '#';) {
    if (c == ' ' || is_operator(c)) {
      if (c != ' ')
        pending = c == '<' || c == '>' ? c : 0;
      l.at++;
      continue;
    }
    struct target word = {};
    __u8 *text = (__u8 *)word.path, *stop = text + read_word(&l, &word);
    words++;
    if (!pending)
      continue;
    redirections++;
    if (starts(text, stop, "/dev/tcp/") || starts(text, stop, "/dev/udp/") ||
        (pending == '>' && starts(text, stop, "/etc/"))) {
      bpf_ringbuf_output(&alerts, &word, stop - text + 1, 0);
      flagged++;
    }
    pending = 0;
  }
  return flagged << 20 | redirections << 10 | words;
}

char LICENSE[] SEC("license") = "GPL";
