// Follows the depth of each 9P file handle so that no walk leaves the exported tree.
// packet: 02000000000102000000000208004500005d1234400040063c2bc0000201c6336407a028023410203040000000015018200000000000350000006e0100000000000500000005000400686f6d6505006275696c6402002e2e060073686172656409006e6f7465732e747874
// returns: 196634

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct handle {
  __be32 client;
  __u32 fid;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct handle);
  __type(value, __u32);
} depths SEC(".maps");

static __u16 le16(const __u8 *p) { return p[0] | p[1] << 8; }

static __u32 le32(const __u8 *p) {
  return p[0] | p[1] << 8 | p[2] << 16 | (__u32)p[3] << 24;
}

static int equals(const char *s, __u32 n, const char *word) {
  __u32 i = 0;
  while (i < n && word[i] && s[i] == word[i])
    i++;
  return i == n && !word[i];
}

SEC("tc")
int ninep_walk(struct __sk_buff *skb) {
  if (bpf_skb_pull_data(skb, skb->len))
    return 0;
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(564))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  if (end - p < 11)
    return 0;
  struct handle key = {ip->saddr, le32(p + 7)};
  if (p[4] == 120) {
    bpf_map_delete_elem(&depths, &key);
    return 2;
  }
  if (p[4] != 110 || end - p < 17)
    return 0;
  __u32 *known = bpf_map_lookup_elem(&depths, &key);
  __u32 depth = known ? *known : 0, letters = 0;
  key.fid = le32(p + 11);
  int names = le16(p + 15);
  if (names > 16)
    return 1;
  for (p += 17; names--;) {
    if (end - p < 2)
      return 1;
    int size = le16(p);
    const char *name = (char *)p + 2;
    if (!size || size > end - p - 2)
      return 1;
    for (int i = 0; i < size; i++)
      if (name[i] == '/' || !name[i])
        return 1;
    if (equals(name, size, "..")) {
      if (!depth--)
        return 1;
    } else if (equals(name, size, ".ssh")) {
      return 1;
    } else if (!equals(name, size, ".")) {
      depth++;
    }
    letters += size;
    p += 2 + size;
  }
  bpf_map_update_elem(&depths, &key, &depth, BPF_ANY);
  return (depth & 0xfff) << 16 | letters;
}

char LICENSE[] SEC("license") = "GPL";
