// Follows the request head of each connection across segments and cuts off clients that trickle it.
// packet: 0200000000010200000000020800450000721234400040063c16c0000201c6336407a0280050102030400000004d5018200015330000474554202f7365617263683f713d626f6f747320485454502f312e310d0a486f73743a2073686f702e6578616d706c650d0a4163636570743a202a2f2a0d0a582d613a20310d0a582d62
// returns: 40003

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_LINE 4096
#define MAX_LINES 100
#define MAX_SEGMENTS 12
#define PATIENCE_NS 5000000000ULL

struct connection {
  __be32 client;
  __be16 port;
  __u16 zero;
};

struct head {
  __u64 started;
  __u32 next_sequence;
  __u32 segments, lines, column;
  __u32 complete;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 65536);
  __type(key, struct connection);
  __type(value, struct head);
} heads SEC(".maps");

static bool feed(struct head *head, const char *chunk, __u32 size) {
  for (__u32 i = 0; i < size && !head->complete; i++) {
    if (chunk[i] == '\n') {
      head->complete = head->lines && !head->column;
      head->column = 0;
      if (++head->lines > MAX_LINES)
        return false;
    } else if (chunk[i] != '\r' && ++head->column > MAX_LINE) {
      return false;
    }
  }
  return true;
}

SEC("tc")
int slow_headers(struct __sk_buff *skb) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  struct tcphdr tcp;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) || tcp.doff < 5 ||
      tcp.dest != bpf_htons(80))
    return 0;
  offset += tcp.doff * 4;
  struct connection key = {ip.saddr, tcp.source, 0};
  if (tcp.fin || tcp.rst) {
    bpf_map_delete_elem(&heads, &key);
    return 0;
  }
  if (offset >= skb->len)
    return 0;
  __u64 now = bpf_ktime_get_ns();
  __u32 sequence = bpf_ntohl(tcp.seq);
  struct head *head = bpf_map_lookup_elem(&heads, &key);
  if (!head) {
    struct head fresh = {.started = now, .next_sequence = sequence};
    bpf_map_update_elem(&heads, &key, &fresh, BPF_NOEXIST);
    if (!(head = bpf_map_lookup_elem(&heads, &key)))
      return 0;
  }
  if (head->complete)
    return 0;
  if (++head->segments > MAX_SEGMENTS || now - head->started > PATIENCE_NS)
    return 2;

  // Leave out what an earlier segment has already brought.
  __u32 repeated = head->next_sequence - sequence;
  if (repeated >= skb->len - offset)
    return 1;
  offset += repeated;
  while (offset < skb->len && !head->complete) {
    char chunk[64];
    __u32 size = skb->len - offset;
    if (size > sizeof(chunk))
      size = sizeof(chunk);
    if (bpf_skb_load_bytes(skb, offset, chunk, size) ||
        !feed(head, chunk, size))
      return 2;
    offset += size;
    head->next_sequence += size;
  }
  return (head->lines * 10000 + head->column) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
