// Counts Java exceptions by their root cause and the first frame in application code.
// packet: 02000000000102000000000288b56a6176612e6c616e672e52756e74696d65457863657074696f6e3a206661696c65640a09617420636f6d2e73686f702e4170692e676574284170692e6a6176613a3331290a4361757365642062793a206a6176612e696f2e494f457863657074696f6e3a20636c6f7365640a096174206a6176612e6e65742e536f636b65742e7265616428536f636b65742e6a6176613a393636290a09617420636f6d2e73686f702e64622e506f6f6c2e74616b6528506f6f6c2e6a6176613a323134290a09617420636f6d2e73686f702e4170692e676574284170692e6a6176613a3239290a092e2e2e2034206d6f72650a
// returns: 100214

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_TRACE 1024

struct trace {
  char text[MAX_TRACE];
};

struct site {
  char exception[32];
  char file[28];
  __u32 line;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct trace);
} traces SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct site);
  __type(value, __u64);
} sites SEC(".maps");

static int prefix(const char *text, const char *word) {
  int n = 0;
  for (; word[n]; n++)
    if (text[n] != word[n])
      return 0;
  return n;
}

static void read_exception(struct site *site, const char *text) {
  const char *name = text;
  for (; *text && *text != ':' && *text != '\n'; text++)
    if (*text == '.')
      name = text + 1;
  __builtin_memset(site, 0, sizeof(*site));
  for (unsigned i = 0; name < text && i < sizeof(site->exception) - 1; i++)
    site->exception[i] = *name++;
}

static void read_frame(struct site *site, const char *text) {
  while (*text != '(') {
    if (!*text || *text == '\n')
      return;
    text++;
  }
  unsigned n = 0;
  for (text++; *text && *text != ':' && *text != ')'; text++)
    if (n < sizeof(site->file) - 1)
      site->file[n++] = *text;
  if (*text == ':')
    while (*++text >= '0' && *text <= '9')
      site->line = site->line * 10 + (*text - '0');
}

SEC("xdp")
int exception_sites(struct xdp_md *ctx) {
  __u32 zero = 0, size = bpf_xdp_get_buff_len(ctx);
  struct trace *trace = bpf_map_lookup_elem(&traces, &zero);
  if (!trace || size <= ETH_HLEN)
    return 0;
  size -= ETH_HLEN;
  if (size >= MAX_TRACE)
    size = MAX_TRACE - 1;
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, trace->text, size))
    return 0;
  trace->text[size] = 0;

  struct site site;
  const char *line = trace->text;
  int causes = 0, skip;
  read_exception(&site, line);
  while (*line) {
    if (*line++ != '\n')
      continue;
    if ((skip = prefix(line, "Caused by: "))) {
      read_exception(&site, line + skip);
      causes++;
    } else if (!site.file[0] && prefix(line, "\tat com.shop.")) {
      read_frame(&site, line);
    }
  }
  if (!site.file[0])
    return 1;
  __u64 one = 1, *seen = bpf_map_lookup_elem(&sites, &site);
  if (seen)
    __sync_fetch_and_add(seen, 1);
  else
    bpf_map_update_elem(&sites, &site, &one, BPF_NOEXIST);
  return causes * 100000 + site.line % 100000;
}

char LICENSE[] SEC("license") = "GPL";
