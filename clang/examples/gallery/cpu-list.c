// Turns a list of processors such as 0-3,8-15:2 into a mask and checks it for isolation.
// packet: 02000000000102000000000288b5302d332c382d31353a322c37302c3130302d3130330a000000000000000000000000000000000000000000000000
// returns: 2563

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define CPUS 256
#define WORDS (CPUS / 64)

struct mask {
  __u64 words[WORDS];
};
struct mask isolated = {{0xf00, 1 << 6}};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct mask);
} accepted SEC(".maps");

struct text {
  const char *at, *end;
};

static bool eat(struct text *t, char c) {
  if (t->at == t->end || *t->at != c)
    return false;
  t->at++;
  return true;
}

static int integer(struct text *t) {
  const char *start = t->at;
  int n = 0;
  while (t->at < t->end && *t->at >= '0' && *t->at <= '9') {
    n = n * 10 + *t->at++ - '0';
    if (n >= CPUS)
      return -1;
  }
  return t->at == start ? -1 : n;
}

SEC("xdp")
int cpu_list(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct text t = {data + ETH_HLEN, data_end};
  struct mask mask = {};
  if (t.at >= t.end)
    return 0;
  do {
    int first = integer(&t), last = first, stride = 1;
    if (eat(&t, '-')) {
      last = integer(&t);
      if (eat(&t, ':'))
        stride = integer(&t);
    }
    if (first < 0 || last < first || stride < 1)
      return 1;
    for (int cpu = first; cpu <= last; cpu += stride)
      mask.words[cpu / 64] |= 1ULL << cpu % 64;
  } while (eat(&t, ','));
  if (!eat(&t, '\n'))
    return 1;
  __u32 usable = 0, removed = 0, key = 0;
  for (int w = 0; w < WORDS; w++) {
    removed += __builtin_popcountll(mask.words[w] & isolated.words[w]);
    mask.words[w] &= ~isolated.words[w];
    usable += __builtin_popcountll(mask.words[w]);
  }
  if (!usable)
    return 2;
  bpf_map_update_elem(&accepted, &key, &mask, BPF_ANY);
  return usable << 8 | removed;
}

char LICENSE[] SEC("license") = "GPL";
