// Looks up each address of a sampled stack in a sorted table and counts the hits.
// packet: 02000000000102000000000288b51010400000000000f02340000000000000244000000000009999400000000000100000000000000008504000000000000000000000000000
// returns: 522787595

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_SYMBOLS 256
#define MAX_FRAMES 32

struct symbol {
  __u64 start;
  __u32 size, self, total;
};

struct symbol symbols[MAX_SYMBOLS] = {{0x401000, 0x80},
                                      {0x402000, 0x400},
                                      {0x402400, 0x40},
                                      {0x405000, 0x900},
                                      {0x408000, 0x100}};
__u32 symbol_count = 5;

static struct symbol *resolve(__u64 address, __u32 count) {
  __u32 low = 0, high = count;
  while (low < high) {
    __u32 middle = low + (high - low) / 2;
    if (symbols[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0)
    return NULL;
  struct symbol *s = &symbols[low - 1];
  return address - s->start < s->size ? s : NULL;
}

SEC("xdp")
int stack_symbols(struct xdp_md *ctx) {
  __u64 frames[MAX_FRAMES];
  __u32 depth = (bpf_xdp_get_buff_len(ctx) - ETH_HLEN) / sizeof(frames[0]);
  __u32 count = symbol_count;
  if (depth > MAX_FRAMES)
    depth = MAX_FRAMES;
  if (!depth || count > MAX_SYMBOLS ||
      bpf_xdp_load_bytes(ctx, ETH_HLEN, frames, depth * sizeof(frames[0])))
    return 0;

  __u32 id = 0;
  for (__u32 i = 0; i < depth && frames[i]; i++) {
    struct symbol *s = resolve(frames[i], count);
    id *= 257;
    if (!s)
      continue;
    s->total++;
    if (i == 0)
      s->self++;
    id += (s - symbols) + s->total + s->self;
  }
  return id & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
