// Adds lines of folded stack samples to the self and total counts of each function.
// packet: 02000000000102000000000288b56d61696e3b73657276653b70617273653b6d656d6370792031320a6d61696e3b73657276653b77616c6b3b77616c6b3b77616c6b2033300a6d61696e3b676320350a
// returns: 148

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define DEPTH 32

struct counts {
  __u64 self, total;
};
struct parser {
  struct xdp_md *ctx;
  __u32 frame[DEPTH];
  __u32 depth, hash, samples, in_count, credited;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 8192);
  __type(key, __u32);
  __type(value, struct counts);
} functions SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static void credit(struct parser *p) {
  for (__u32 i = 0; i < p->depth; i++) {
    __u32 later = i + 1;
    while (later < p->depth && p->frame[later] != p->frame[i])
      later++;
    if (later < p->depth)
      continue;
    struct counts add = {i == p->depth - 1 ? p->samples : 0, p->samples};
    struct counts *c = bpf_map_lookup_elem(&functions, &p->frame[i]);
    if (c) {
      __sync_fetch_and_add(&c->self, add.self);
      __sync_fetch_and_add(&c->total, add.total);
    } else {
      bpf_map_update_elem(&functions, &p->frame[i], &add, BPF_NOEXIST);
    }
    p->credited += p->samples;
  }
}

static long feed(__u32 index, void *context) {
  struct parser *p = context;
  __u8 c;
  if (bpf_xdp_load_bytes(p->ctx, ETH_HLEN + index, &c, 1))
    return 1;
  if (c == '\n') {
    if (p->in_count)
      credit(p);
    p->depth = p->hash = p->samples = p->in_count = 0;
  } else if (p->in_count) {
    if (!is_digit(c))
      return 1;
    p->samples = p->samples * 10 + c - '0';
  } else if (c == ';' || c == ' ') {
    if (p->depth == DEPTH)
      return 1;
    p->frame[p->depth++] = p->hash;
    p->hash = 0;
    p->in_count = c == ' ';
  } else {
    p->hash = p->hash * 31 + c;
  }
  return 0;
}

SEC("xdp")
int folded_stacks(struct xdp_md *ctx) {
  __u32 size = bpf_xdp_get_buff_len(ctx);
  if (size <= ETH_HLEN)
    return 0;
  struct parser p = {.ctx = ctx};
  bpf_loop(size - ETH_HLEN, feed, &p, 0);
  return p.credited & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
