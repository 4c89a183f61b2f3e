// Keeps the addresses that a Multipath TCP peer announces and withdraws.
// packet: 0200000000010200000000020800450000481234400040063c40c0000201c6336407a02801bb102030400000004dd0102000000000001e083103c00002091e0a3105c000020a1f901e083106c000020b1e0440030101
// returns: 290

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_helpers.h>

#define SLOTS 8
enum { ADD_ADDR = 3, REMOVE_ADDR = 4 };

struct address {
  __be32 ip;
  __be16 port;
  __u8 id, used;
};

struct peer {
  struct address slots[SLOTS];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __be32);
  __type(value, struct peer);
} peers SEC(".maps");

static struct address *slot_for(struct peer *peer, __u8 id) {
  struct address *spare = NULL;
  for (struct address *a = peer->slots; a < peer->slots + SLOTS; a++) {
    if (a->used && a->id == id)
      return a;
    if (!a->used && !spare)
      spare = a;
  }
  return spare;
}

SEC("tc")
int mptcp_options(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  __u8 options[40];
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) || ip.version != 4 ||
      ip.protocol != IPPROTO_TCP)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) || tcp.doff <= 5)
    return 0;
  int len = tcp.doff * 4 - sizeof(tcp);
  if (bpf_skb_load_bytes(skb, offset + sizeof(tcp), options, len))
    return 1;
  struct peer empty = {};
  bpf_map_update_elem(&peers, &ip.saddr, &empty, BPF_NOEXIST);
  struct peer *peer = bpf_map_lookup_elem(&peers, &ip.saddr);
  if (!peer)
    return 1;

  for (int i = 0; i + 1 < len && options[i];) {
    __u8 *o = options + i;
    if (o[0] == 1) {
      i++;
      continue;
    }
    if (o[1] < 2 || i + o[1] > len)
      return 1;
    i += o[1];
    if (o[0] != 30 || o[1] < 4)
      continue;
    if (o[2] >> 4 == ADD_ADDR && (o[1] == 8 || o[1] == 10)) {
      struct address *a = slot_for(peer, o[3]);
      if (!a)
        return 2;
      *a = (struct address){.id = o[3], .used = 1};
      __builtin_memcpy(&a->ip, o + 4, 4);
      if (o[1] == 10)
        __builtin_memcpy(&a->port, o + 8, 2);
    } else if (o[2] >> 4 == REMOVE_ADDR) {
      for (int j = 3; j < o[1]; j++) {
        struct address *a = slot_for(peer, o[j]);
        if (a)
          a->used = 0;
      }
    }
  }
  int ids = 0;
  for (int i = 0; i < SLOTS; i++)
    if (peer->slots[i].used)
      ids += peer->slots[i].id << i;
  return 256 + ids;
}

char LICENSE[] SEC("license") = "GPL";
