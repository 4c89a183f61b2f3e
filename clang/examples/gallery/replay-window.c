// Rejects replayed sequence numbers with a sliding bitmap, as IPsec does.
// packet: 02000000000102000000000288b5000000010000000200000005000000050000012c000000030000012b00000064000002bc0000012b
// returns: 45876158

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define WORDS 8
#define WINDOW ((WORDS - 1) * 64)

struct window {
  __u32 highest;
  __u64 seen[WORDS];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct window);
} windows SEC(".maps");

static bool accept(struct window *w, __u32 sequence) {
  if (sequence > w->highest) {
    __u32 current = w->highest / 64, steps = sequence / 64 - current;
    if (steps > WORDS)
      steps = WORDS;
    for (__u32 i = 1; i <= steps; i++)
      w->seen[(current + i) % WORDS] = 0;
    w->highest = sequence;
  } else if (w->highest - sequence >= WINDOW) {
    return false;
  }
  __u64 *word = &w->seen[sequence / 64 % WORDS], bit = 1ULL << sequence % 64;
  if (*word & bit)
    return false;
  *word |= bit;
  return true;
}

SEC("xdp")
int replay_window(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  __u32 zero = 0;
  struct window *w = bpf_map_lookup_elem(&windows, &zero);
  if (!w)
    return 0;

  const __be32 *sequence = data + ETH_HLEN;
  int count = (end - data - ETH_HLEN) / 4;
  __u32 verdicts = 0;
  for (int i = 0; i < count; i++)
    verdicts = verdicts * 2 + accept(w, bpf_ntohl(sequence[i]));
  return (verdicts + (w->highest << 16)) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
