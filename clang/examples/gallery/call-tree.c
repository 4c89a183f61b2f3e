// Merges sampled call stacks into a tree and finds its hottest path.
// packet: 02000000000102000000000288b5030000001e000000140000000a0000000000000000000000030000001f000000140000000a000000000000000000000004000000280000001e000000140000000a0000000000000002000000150000000a00000000000000000000000000000004000000280000001e000000140000000a00000000000000
// returns: 25606

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define DEPTH 5
#define NODES 200

struct sample {
  __u32 depth, frames[DEPTH];
};

struct node {
  __u32 function, samples;
  __u16 child, sibling;
};

struct tree {
  __u32 used;
  struct node nodes[NODES];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct tree);
} trees SEC(".maps");

static struct node *node_at(struct tree *t, __u32 index) {
  return index && index < NODES ? &t->nodes[index] : NULL;
}

static struct node *child_for(struct tree *t, struct node *parent,
                              __u32 function) {
  struct node *n = node_at(t, parent->child);
  for (int i = 0; n && i < NODES; i++, n = node_at(t, n->sibling))
    if (n->function == function)
      return n;
  if (!(n = node_at(t, t->used + 1)))
    return NULL;
  *n = (struct node){.function = function, .sibling = parent->child};
  parent->child = ++t->used;
  return n;
}

SEC("tc")
int call_tree(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u32 zero = 0, path = 0;
  struct tree *t = bpf_map_lookup_elem(&trees, &zero);
  if (!t)
    return 0;
  for (struct sample *s = data + ETH_HLEN; (void *)(s + 1) <= data_end; s++) {
    if (s->depth > DEPTH)
      return 1;
    struct node *n = t->nodes;
    for (int i = s->depth - 1; i >= 0 && (n = child_for(t, n, s->frames[i]));
         i--)
      n->samples++;
  }

  struct node *at = t->nodes;
  for (int level = 0; level < DEPTH; level++) {
    struct node *best = node_at(t, at->child), *n = best;
    if (!best)
      break;
    for (int i = 0; n && i < NODES; i++, n = node_at(t, n->sibling))
      if (n->samples > best->samples)
        best = n;
    path += best->function;
    at = best;
  }
  return (path << 8 | t->used) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
