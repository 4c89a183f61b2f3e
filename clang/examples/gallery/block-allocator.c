// Hands out and takes back runs of blocks in a bitmap, first fit.
// packet: 02000000000102000000000288b50600000000000a00000000003c0000000000050001000a003c000000000046000000000008000000000000000000
// returns: 258932650

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define BLOCKS 256
#define MAX_REQUESTS 8

enum { ALLOCATE, RELEASE };

struct request {
  __u16 kind, start, length;
};

struct bitmap {
  __u64 words[BLOCKS / 64];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, struct bitmap);
} pools SEC(".maps");

static void mark(struct bitmap *b, int start, int length, bool used) {
  for (int i = start; i < start + length; i++) {
    if (used)
      b->words[i / 64] |= 1ULL << i % 64;
    else
      b->words[i / 64] &= ~(1ULL << i % 64);
  }
}

static int allocate(struct bitmap *b, int length) {
  int run = 0;
  for (int i = 0; i < BLOCKS; i++) {
    run = b->words[i / 64] >> i % 64 & 1 ? 0 : run + 1;
    if (run == length) {
      mark(b, i + 1 - length, length, true);
      return i + 1 - length;
    }
  }
  return -1;
}

SEC("tc")
int block_allocator(struct __sk_buff *skb) {
  struct {
    __u8 count, pool;
  } head;
  struct request requests[MAX_REQUESTS];
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &head, sizeof(head)) || !head.count ||
      head.count > MAX_REQUESTS ||
      bpf_skb_load_bytes(skb, ETH_HLEN + sizeof(head), requests,
                         head.count * sizeof(requests[0])))
    return 0;
  __u32 pool = head.pool, digest = 0;
  struct bitmap *b = bpf_map_lookup_elem(&pools, &pool);
  if (!b)
    return 0;
  for (int i = 0; i < head.count; i++) {
    struct request *r = &requests[i];
    if (!r->length || r->start + r->length > BLOCKS)
      return 1;
    if (r->kind == RELEASE)
      mark(b, r->start, r->length, false);
    else
      digest = digest * 257 + allocate(b, r->length) + 1;
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
