// Estimates the hit rate of a small page cache that evicts by second chance.
// packet: 02000000000102000000000288b501000000020000000300000001000000040000000500000006000000070000000800000002000000090000000a00000001000000020000000b000000030000000c00000009000000090000000d000000020000000e000000010000000a000000
// returns: 524621
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define FRAMES 8
#define MAX_ACCESSES 64

struct frame {
  __u32 page;
  bool used, referenced;
};

struct cache {
  struct frame frames[FRAMES];
  __u32 hand;
  __u64 hits, misses, evictions;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct cache);
} caches SEC(".maps");

static void touch(struct cache *c, __u32 page) {
  for (int i = 0; i < FRAMES; i++) {
    struct frame *f = &c->frames[i];
    if (f->used && f->page == page) {
      f->referenced = true;
      c->hits++;
      return;
    }
  }
  c->misses++;
  __u32 hand = c->hand % FRAMES;
  while (c->frames[hand].referenced) {
    c->frames[hand].referenced = false;
    hand = (hand + 1) % FRAMES;
  }
  if (c->frames[hand].used)
    c->evictions++;
  c->frames[hand] = (struct frame){page, true, false};
  c->hand = hand + 1;
}

SEC("xdp")
int clock_cache(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 zero = 0;
  struct cache *c = bpf_map_lookup_elem(&caches, &zero);
  if (!c)
    return 0;
  __u32 *pages = data + ETH_HLEN;
  for (int i = 0; i < MAX_ACCESSES && (void *)&pages[i + 1] <= data_end; i++)
    touch(c, pages[i]);
  __u64 total = c->hits + c->misses;
  if (!total)
    return 1;
  return (c->evictions << 16 | c->hits * 1000 / total) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
