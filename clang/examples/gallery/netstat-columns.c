// Pairs the names and values of the Tcp lines in /proc/net/snmp to follow the share of retransmitted segments.
// packet: 02000000000102000000000288b549703a20466f7277617264696e672044656661756c7454544c0a49703a20312036340a5463703a2052746f4d696e204d6178436f6e6e204163746976654f70656e7320496e53656773204f7574536567732052657472616e735365677320496e457272730a5463703a20323030202d3120353132302039393132303020383730343030203433353220330a
// returns: 5003

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum { SENT, RESENT, ERRORS, WANTED };
struct sample {
  __u64 value[WANTED];
};
struct page {
  char text[1024];
  struct sample previous;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct page);
} pages SEC(".maps");

static const char columns[WANTED][12] = {"OutSegs", "RetransSegs", "InErrs"};

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

// Ends the next word of a line in place and returns it.
static char *next_word(char **rest) {
  char *word = *rest;
  while (*word == ' ')
    word++;
  if (!*word)
    return NULL;
  char *p = word;
  while (*p && *p != ' ')
    p++;
  if (*p)
    *p++ = 0;
  *rest = p;
  return word;
}

SEC("xdp")
int netstat_columns(struct xdp_md *ctx) {
  __u32 zero = 0, size = bpf_xdp_get_buff_len(ctx);
  struct page *page = bpf_map_lookup_elem(&pages, &zero);
  if (!page || size <= ETH_HLEN)
    return 0;
  size -= ETH_HLEN;
  if (size >= sizeof(page->text) ||
      bpf_xdp_load_bytes(ctx, ETH_HLEN, page->text, size))
    return 0;
  page->text[size] = 0;
  char *names = NULL, *values = NULL, *line = page->text;
  for (char *p = line; *p && !values; p++) {
    if (*p != '\n')
      continue;
    *p = 0;
    if (starts_with(line, p, "Tcp:")) {
      if (names)
        values = line + 4;
      else
        names = line + 4;
    }
    line = p + 1;
  }
  if (!values)
    return 1;
  struct sample now = {};
  char *name, *value;
  while ((name = next_word(&names)) && (value = next_word(&values)))
    for (int i = 0; i < WANTED; i++)
      if (same(name, columns[i]))
        for (; is_digit(*value); value++)
          now.value[i] = now.value[i] * 10 + *value - '0';
  __u64 sent = now.value[SENT] - page->previous.value[SENT],
        resent = now.value[RESENT] - page->previous.value[RESENT];
  page->previous = now;
  if (!sent || resent > sent)
    return 2;
  return resent * 10000 / sent % 10001 * 100 + now.value[ERRORS] % 100;
}

char LICENSE[] SEC("license") = "GPL";
