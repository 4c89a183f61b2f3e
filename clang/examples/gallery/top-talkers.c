// Keeps the largest senders of a traffic report in a min-heap.
// packet: 02000000000102000000000288b5f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf358c2e0718822ce47ca8c74107e66cb0e4b2b3f4d58d82ca6386d2c96e760e819b85c924c3597164c4a6058a00581a22b2
// returns: 1079191152

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define HEAP_SIZE 8

struct talker {
  __u32 address, bytes;
};

struct heap {
  __u32 size;
  struct talker item[HEAP_SIZE];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct heap);
} heaps SEC(".maps");

static void offer(struct heap *h, struct talker t) {
  __u32 i;
  if (h->size < HEAP_SIZE) {
    for (i = h->size++; i > 0 && h->item[(i - 1) / 2].bytes > t.bytes;
         i = (i - 1) / 2)
      h->item[i] = h->item[(i - 1) / 2];
  } else {
    if (t.bytes <= h->item[0].bytes)
      return;
    i = 0;
    for (__u32 child = 1; child < HEAP_SIZE; child = 2 * i + 1) {
      if (child + 1 < HEAP_SIZE &&
          h->item[child + 1].bytes < h->item[child].bytes)
        child++;
      if (h->item[child].bytes >= t.bytes)
        break;
      h->item[i] = h->item[child];
      i = child;
    }
  }
  h->item[i] = t;
}

SEC("xdp")
int top_talkers(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  __u32 zero = 0;
  struct heap *h = bpf_map_lookup_elem(&heaps, &zero);
  if (!h || h->size > HEAP_SIZE)
    return 0;

  for (struct talker *t = data + ETH_HLEN; (void *)(t + 1) <= end; t++)
    offer(h, *t);

  __u32 hash = 0;
  for (__u32 i = 0; i < h->size; i++)
    hash = hash * 31 + h->item[i].address;
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
