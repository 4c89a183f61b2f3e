// Finds the links of a topology report that close a loop, with union-find.
// packet: 02000000000102000000000288b50001010203040200040505010302090a0b0a
// returns: 2373894
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define SWITCHES 64

struct sets {
  __u8 parent[SWITCHES], size[SWITCHES];
};

static int find(struct sets *s, int x) {
  while (s->parent[x] != x) {
    s->parent[x] = s->parent[s->parent[x]];
    x = s->parent[x];
  }
  return x;
}

static bool join(struct sets *s, int a, int b) {
  a = find(s, a);
  b = find(s, b);
  if (a == b)
    return false;
  int big = s->size[a] >= s->size[b] ? a : b, small = a + b - big;
  s->parent[small] = big;
  s->size[big] += s->size[small];
  return true;
}

SEC("tc")
int loop_detection(struct __sk_buff *skb) {
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  struct sets s;
  for (int i = 0; i < SWITCHES; i++) {
    s.parent[i] = i;
    s.size[i] = 1;
  }

  __u32 redundant = 0, islands = SWITCHES;
  for (__u8 *link = data + ETH_HLEN; link + 2 <= end; link += 2) {
    if (link[0] >= SWITCHES || link[1] >= SWITCHES)
      return 1;
    bool joined = join(&s, link[0], link[1]);
    redundant = redundant << 1 | !joined;
    islands -= joined;
  }
  return (redundant << 16 | islands << 8 | s.size[find(&s, 0)]) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
