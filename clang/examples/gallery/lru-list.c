// Keeps recently read blocks in a doubly linked list and evicts the oldest.
// packet: 02000000000102000000000288b50100000002000000030000000100000004000000050000000600000007000000080000000900000002000000010000000a00000004000000
// returns: 77670658

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define SLOTS 8

// Slot 0 is the head of the circular list.
struct slot {
  __u32 block;
  __u8 previous, next;
};
struct slot slots[SLOTS + 1];
__u32 filled;

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 16);
  __type(key, __u32);
  __type(value, __u32);
} places SEC(".maps");

static struct slot *slot(__u32 i) { return &slots[i <= SLOTS ? i : 0]; }

static void unlink_slot(__u32 i) {
  struct slot *s = slot(i);
  slot(s->previous)->next = s->next;
  slot(s->next)->previous = s->previous;
}

static void push_front(__u32 i) {
  struct slot *s = slot(i);
  s->previous = 0;
  s->next = slots[0].next;
  slot(s->next)->previous = i;
  slots[0].next = i;
}

static bool touch(__u32 block) {
  __u32 *place = bpf_map_lookup_elem(&places, &block), i;
  if (place) {
    unlink_slot(*place);
    push_front(*place);
    return true;
  }
  if (filled < SLOTS)
    i = ++filled;
  else {
    i = slots[0].previous;
    bpf_map_delete_elem(&places, &slot(i)->block);
    unlink_slot(i);
  }
  slot(i)->block = block;
  push_front(i);
  bpf_map_update_elem(&places, &block, &i, BPF_ANY);
  return false;
}

SEC("xdp")
int lru_list(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 hits = 0, order = 0;
  for (__u32 *block = data + ETH_HLEN; (void *)(block + 1) <= data_end; block++)
    hits += touch(*block);
  for (__u32 i = slots[0].next, n = 0; i && n < 5; i = slot(i)->next, n++)
    order = order << 4 | (slot(i)->block & 15);
  return order << 8 | hits % 256;
}

char LICENSE[] SEC("license") = "GPL";
