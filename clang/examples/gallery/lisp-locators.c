// Caches the best reachable locator of each prefix in a LISP map reply.
// packet: 0200000000010200000000020800450000681234400040113c15c0000201c6336407a02810f600540000200000011111111111111111000005a003180000000000010a0102000232ff0000010001cb0071010132ff0000010002202020202020202020202020202020200164ff0000010001cb007109
// returns: 65124

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct address {
  __u16 family;
  __u8 bytes[16];
};

struct prefix {
  struct address address;
  __u16 bits;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct prefix);
  __type(value, struct address);
} cache SEC(".maps");

static int read_address(struct __sk_buff *skb, __u32 *off, struct address *a) {
  __be16 family;
  __builtin_memset(a, 0, sizeof(*a));
  if (bpf_skb_load_bytes(skb, *off, &family, 2))
    return -1;
  a->family = bpf_ntohs(family);
  __u32 size = a->family == 1 ? 4 : a->family == 2 ? 16 : 0;
  if (!size || bpf_skb_load_bytes(skb, *off + 2, a->bytes, size))
    return -1;
  *off += 2 + size;
  return 0;
}

SEC("tc")
int lisp_locators(struct __sk_buff *skb) {
  struct iphdr ip;
  struct udphdr udp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_UDP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &udp, sizeof(udp)) ||
      udp.dest != bpf_htons(4342))
    return 0;
  off += sizeof(udp);
  __u8 header[12];
  if (bpf_skb_load_bytes(skb, off, header, 12) || header[0] >> 4 != 2)
    return 0;
  off += 12;
  int result = 0;
  for (int n = 0; n < header[3]; n++) {
    __u8 record[10];
    struct prefix eid;
    if (bpf_skb_load_bytes(skb, off, record, 10))
      return 1;
    off += 10;
    if (read_address(skb, &off, &eid.address))
      return 1;
    eid.bits = record[5];
    struct address best = {}, locator;
    int best_rank = 0;
    for (int i = 0; i < record[4]; i++) {
      __u8 info[6];
      if (bpf_skb_load_bytes(skb, off, info, 6))
        return 1;
      off += 6;
      if (read_address(skb, &off, &locator))
        return 1;
      int rank = (255 - info[0]) << 8 | info[1];
      if ((info[5] & 1) && info[0] != 255 && rank > best_rank) {
        best = locator;
        best_rank = rank;
      }
    }
    if (best_rank)
      bpf_map_update_elem(&cache, &eid, &best, BPF_ANY);
    else
      bpf_map_delete_elem(&cache, &eid);
    result += best_rank;
  }
  return result;
}

char LICENSE[] SEC("license") = "GPL";
