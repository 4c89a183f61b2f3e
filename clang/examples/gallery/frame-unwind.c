// Follows frame pointers through a copied stack and counts the call chain.
// packet: 02000000000102000000000288b50070000000000000107000000000000001000000000000000200000000000000307000000000000000114000000000000300000000000000040000000000000050700000000000008012400000000000050000000000000006000000000000000000000000000000f013400000000000
// returns: 842492545

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_DEPTH 16

struct snapshot {
  __u64 base, frame_pointer;
  __u8 stack[];
};

struct trace {
  __u64 address[MAX_DEPTH];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, struct trace);
  __type(value, __u32);
} samples SEC(".maps");

SEC("xdp")
int frame_unwind(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct snapshot *s = data + ETH_HLEN;
  if ((void *)(s + 1) + 16 > end)
    return 0;
  __u64 size = end - (void *)s->stack;

  struct trace trace = {};
  int depth = 0;
  for (__u64 fp = s->frame_pointer; fp && depth < MAX_DEPTH;) {
    __u64 offset = fp - s->base;
    if (offset > size - 16)
      break;
    const __u64 *frame = (const __u64 *)(s->stack + offset);
    trace.address[depth++] = frame[1];
    fp = frame[0];
  }

  __u32 one = 1, *count = bpf_map_lookup_elem(&samples, &trace);
  if (count)
    ++*count;
  else
    bpf_map_update_elem(&samples, &trace, &one, BPF_ANY);

  __u64 id = depth;
  while (depth--)
    id = id * 1000003 + trace.address[depth];
  return id & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
