// Finds the most frequent keys of a batch with the Misra-Gries summary.
// packet: 02000000000102000000000288b50700010007000200090007000300090004000700050006000900080007000a000b00090007000c000d00070009000e00
// returns: 818249

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define COUNTERS 6

struct summary {
  __u16 key[COUNTERS];
  __u32 count[COUNTERS];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct summary);
} summaries SEC(".maps");

static void observe(struct summary *s, __u16 key) {
  int spare = -1;
  for (int i = 0; i < COUNTERS; i++) {
    if (!s->count[i]) {
      spare = i;
    } else if (s->key[i] == key) {
      s->count[i]++;
      return;
    }
  }
  if (spare >= 0) {
    s->key[spare] = key;
    s->count[spare] = 1;
    return;
  }
  for (int i = 0; i < COUNTERS; i++)
    s->count[i]--;
}

SEC("xdp")
int frequent_keys(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  __u32 zero = 0;
  struct summary *s = bpf_map_lookup_elem(&summaries, &zero);
  if (!s)
    return 0;

  const __u16 *keys = data + ETH_HLEN;
  for (long i = 0, n = (const __u16 *)end - keys; i < n; i++)
    observe(s, keys[i]);

  __u32 digest = 0;
  for (int i = 0; i < COUNTERS; i++)
    digest = digest * 31 + s->key[i] * s->count[i];
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
