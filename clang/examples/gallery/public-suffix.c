// Counts visits by registrable domain, using a table of public suffixes.
// packet: 02000000000102000000000288b5696d672e5374617469632e73686f702e636f2e756b00000000000000000000000000000000000000000000000000
// returns: 2563

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_LABELS 10

struct domain {
  char text[48];
};

static const char suffixes[][12] = {"com",   "org", "uk",    "co.uk",
                                    "ac.uk", "jp",  "co.jp", "*.ck"};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct domain);
  __type(value, __u32);
} visits SEC(".maps");

static bool is_suffix(const char *name, const char *parent) {
  for (int i = 0; i < sizeof(suffixes) / sizeof(suffixes[0]); i++) {
    const char *rule = suffixes[i];
    if (rule[0] == '*' ? parent && !__builtin_strcmp(rule + 2, parent)
                       : !__builtin_strcmp(rule, name))
      return true;
  }
  return false;
}

SEC("xdp")
int public_suffix(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  char host[64];
  __u8 starts[MAX_LABELS] = {0};
  int len = 0, labels = 1;
  for (const char *p = data + ETH_HLEN; (void *)p < data_end && *p; p++) {
    if (len == sizeof(host) - 1)
      return 1;
    host[len++] = *p >= 'A' && *p <= 'Z' ? *p + 32 : *p;
    if (*p == '.') {
      if (labels == MAX_LABELS)
        return 1;
      starts[labels++] = len;
    }
  }
  host[len] = 0;

  int first = 0;
  while (first < labels - 1 &&
         !is_suffix(host + starts[first], host + starts[first + 1]))
    first++;
  if (!first)
    return 2;
  struct domain d = {};
  int size = len - starts[first - 1];
  if (size >= sizeof(d.text))
    return 1;
  __builtin_memcpy(d.text, host + starts[first - 1], size);
  __u32 one = 1, *n = bpf_map_lookup_elem(&visits, &d);
  if (n)
    __sync_fetch_and_add(n, 1);
  else
    bpf_map_update_elem(&visits, &d, &one, BPF_ANY);
  return size << 8 | first;
}

char LICENSE[] SEC("license") = "GPL";
