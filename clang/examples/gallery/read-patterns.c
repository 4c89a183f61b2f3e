// Tells sequential, strided and random readers of a file apart and sizes a readahead.
// packet: 02000000000102000000000288b50700000000100000000000000000000007000000001000000010000000000000070000000010000000200000000000000700000000100000003000000000000007000000001000000040000000000000090000000002000000000000000000000900000000020000000001000000000009000000000200000000020000000000090000000002000000000300000000000b000000640000000f270000000000000b000000640000000c00000000000000
// returns: 394241

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define HISTORY 4
#define MAX_WINDOW (1 << 20)

enum pattern { RANDOM, SEQUENTIAL, STRIDED, PATTERNS };

struct read {
  __u32 file, size;
  __u64 offset;
};

struct reader {
  __u64 offsets[HISTORY], expected;
  __u32 reads, window;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, struct reader);
} readers SEC(".maps");

__u32 seen[PATTERNS];

static enum pattern observe(struct reader *r, const struct read *read) {
  enum pattern pattern = RANDOM;
  r->offsets[r->reads++ % HISTORY] = read->offset;
  if (r->reads > 1 && read->offset == r->expected) {
    pattern = SEQUENTIAL;
  } else if (r->reads >= HISTORY) {
    __u64 stride = read->offset - r->offsets[(r->reads - 2) % HISTORY];
    pattern = STRIDED;
    for (int back = 2; back < HISTORY; back++)
      if (r->offsets[(r->reads - back) % HISTORY] -
              r->offsets[(r->reads - back - 1) % HISTORY] !=
          stride)
        pattern = RANDOM;
  }
  r->expected = read->offset + read->size;
  if (pattern != SEQUENTIAL)
    r->window = 4096;
  else if (r->window < MAX_WINDOW)
    r->window *= 2;
  return pattern;
}

static long on_read(__u32 index, void *context) {
  struct xdp_md *ctx = *(struct xdp_md **)context;
  struct read read;
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN + index * sizeof(read), &read,
                         sizeof(read)))
    return 1;
  struct reader fresh = {}, *known = bpf_map_lookup_elem(&readers, &read.file);
  seen[observe(known ? known : &fresh, &read)]++;
  if (!known)
    bpf_map_update_elem(&readers, &read.file, &fresh, BPF_ANY);
  return 0;
}

SEC("xdp")
int read_patterns(struct xdp_md *ctx) {
  bpf_loop(90, on_read, &ctx, 0);
  return (seen[RANDOM] << 16 | seen[SEQUENTIAL] << 8 | seen[STRIDED]) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
