// Recognizes near copies of recent messages by the SimHash of their words.
// packet: 0200000000010200000000020800450000a91234400040113bd4c0000201c63364079c40177000950000636c61696d20796f7572206672656520676966742063617264206e6f77206174206f7572206e6577206f6e6c696e652073746f726520746f6461790a6d656574696e67206d6f76656420746f206e6f6f6e0a636c61696d20796f7572206672656520676966742063617264206e6f77206174206f7572206e6577206f6e6c696e652073686f7020746f6461790a
// returns: 13057

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define RECENT 16
#define NEAR 6

struct memory {
  __u32 next, prints[RECENT];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct memory);
} memories SEC(".maps");

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static void vote(__s16 *votes, __u32 hash) {
  hash ^= hash >> 15;
  for (int bit = 0; bit < 32; bit++)
    votes[bit] += hash >> bit & 1 ? 1 : -1;
}

static int remember(struct memory *m, const __s16 *votes) {
  __u32 print = 0;
  int nearest = 32;
  for (int bit = 0; bit < 32; bit++)
    if (votes[bit] > 0)
      print |= 1u << bit;
  for (__u32 i = 0; i < RECENT && i < m->next; i++) {
    int d = __builtin_popcount(print ^ m->prints[i]);
    if (d < nearest)
      nearest = d;
  }
  m->prints[m->next++ % RECENT] = print;
  return nearest;
}

SEC("xdp")
int simhash_messages(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = udp_data(data, data_end, 6000);
  __u32 zero = 0;
  struct memory *m = bpf_map_lookup_elem(&memories, &zero);
  if (!p || !m)
    return 0;
  __s16 votes[32] = {};
  __u32 hash = 0, copies = 0, distances = 0;
  for (; (void *)p < data_end; p++) {
    if (*p > ' ') {
      hash = (hash ^ (*p | 32)) * 0x01000193;
      continue;
    }
    if (hash)
      vote(votes, hash);
    hash = 0;
    if (*p == '\n') {
      int d = remember(m, votes);
      copies += d <= NEAR;
      distances += d;
      __builtin_memset(votes, 0, sizeof(votes));
    }
  }
  return distances << 8 | copies;
}

char LICENSE[] SEC("license") = "GPL";
