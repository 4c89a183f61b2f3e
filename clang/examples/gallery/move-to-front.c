// Measures the reuse distance of block numbers with a move-to-front list.
// packet: 02000000000102000000000288b50000000500000009000000050000000700000001000000090000000900000002000000030000000400000005000000070000000800000001
// returns: 99297941

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define CAPACITY 24

struct recent {
  __u32 count;
  __u32 block[CAPACITY];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct recent);
} recents SEC(".maps");

// Returns how many other blocks were used since, or -1 for a miss.
static int touch(struct recent *r, __u32 block) {
  __u32 i = 0;
  while (i < r->count && r->block[i] != block)
    i++;
  int distance = i < r->count ? i : -1;
  if (i == CAPACITY)
    i--;
  else if (i == r->count)
    r->count++;
  __builtin_memmove(&r->block[1], &r->block[0], i * sizeof(r->block[0]));
  r->block[0] = block;
  return distance;
}

SEC("tc")
int move_to_front(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  __u32 zero = 0;
  struct recent *r = bpf_map_lookup_elem(&recents, &zero);
  if (!r)
    return 0;
  if (r->count > CAPACITY)
    r->count = 0;

  __u32 digest = 0;
  for (void *p = data + ETH_HLEN; p + 4 <= end; p += 4)
    digest = digest * 5 + touch(r, bpf_ntohl(*(__be32 *)p)) + 1;
  return (digest + r->count) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
