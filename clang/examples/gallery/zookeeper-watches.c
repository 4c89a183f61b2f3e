// Counts pipelined ZooKeeper reads and watches by the first two components of their path.
// packet: 0200000000010200000000020800450000961234400040063bf2c0000201c6336407a0280885102030400000004d501820009e9d0000000000210000000100000004000000142f6b61666b612f62726f6b6572732f6964732f330100000008fffffffe0000000b000000220000000200000008000000152f6b61666b612f62726f6b6572732f746f7069637300000000130000000300000003000000062f6c6f636b7301
// returns: 32034

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { EXISTS = 3, GET_DATA = 4, GET_CHILDREN = 8, GET_CHILDREN2 = 12 };

struct request {
  __be32 length, xid, operation, path_length;
};

struct subtree {
  char path[48];
};

struct load {
  __u64 reads, watches;
};

struct walk {
  struct __sk_buff *skb;
  __u32 offset;
  __u32 reads, watches, characters;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 2048);
  __type(key, struct subtree);
  __type(value, struct load);
} subtrees SEC(".maps");

static long visit(__u32 index, void *context) {
  struct walk *walk = context;
  struct request request;
  if (bpf_skb_load_bytes(walk->skb, walk->offset, &request, sizeof(request)))
    return 1;
  __u32 length = bpf_ntohl(request.length),
        path = walk->offset + sizeof(request);
  if (length < 8 || length > walk->skb->len - walk->offset - 4)
    return 1;
  walk->offset += 4 + length;
  __u32 operation = bpf_ntohl(request.operation);
  if (operation != EXISTS && operation != GET_DATA &&
      operation != GET_CHILDREN && operation != GET_CHILDREN2)
    return 0;

  __u32 size = bpf_ntohl(request.path_length);
  __u8 watch;
  if (length < 14 || size != length - 13 ||
      bpf_skb_load_bytes(walk->skb, path + size, &watch, 1))
    return 1;
  struct subtree key = {};
  if (size > sizeof(key.path))
    size = sizeof(key.path);
  if (bpf_skb_load_bytes(walk->skb, path, key.path, size))
    return 1;
  __u32 kept = 0;
  for (int slashes = 0; kept < size; kept++)
    if (key.path[kept] == '/' && ++slashes == 3)
      break;
  for (__u32 i = kept; i < size; i++)
    key.path[i] = 0;

  struct load first = {1, watch != 0},
              *load = bpf_map_lookup_elem(&subtrees, &key);
  if (load) {
    __sync_fetch_and_add(&load->reads, 1);
    __sync_fetch_and_add(&load->watches, first.watches);
  } else {
    bpf_map_update_elem(&subtrees, &key, &first, BPF_NOEXIST);
  }
  walk->reads++;
  walk->watches += first.watches;
  walk->characters += kept;
  return 0;
}

SEC("tc")
int zookeeper_watches(struct __sk_buff *skb) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  struct tcphdr tcp;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) || tcp.doff < 5 ||
      tcp.dest != bpf_htons(2181))
    return 0;
  offset += tcp.doff * 4;
  if (offset >= skb->len)
    return 0;
  struct walk walk = {.skb = skb, .offset = offset};
  bpf_loop((skb->len - offset) / 12, visit, &walk, 0);
  return walk.reads * 10000 + walk.watches * 1000 + walk.characters;
}

char LICENSE[] SEC("license") = "GPL";
