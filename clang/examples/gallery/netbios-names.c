// Decodes the name in a NetBIOS registration and notices two hosts claiming it.
// packet: 02000000000102000000000208004500004e1234400040113c2fc0000201c63364079c400089003a0000000529100001000000000001204547454a454d4546464445464643464745464643434e444343414341434143410000200001
// returns: 794674

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define REGISTRATION 5

struct nbns {
  __be16 id, flags, questions, answers, authorities, additionals;
  __u8 length, encoded[32], terminator;
};

struct name {
  char text[15];
  __u8 service;
};

struct conflict {
  struct name name;
  __be32 owner, claimant;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct name);
  __type(value, __be32);
} owners SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 14);
} conflicts SEC(".maps");

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

SEC("tc")
int netbios_names(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct nbns *n = udp_payload(data, data_end, 137);
  if (!n || (void *)(n + 1) > data_end ||
      (bpf_ntohs(n->flags) >> 11 & 15) != REGISTRATION ||
      n->length != sizeof(n->encoded))
    return 0;
  struct name name;
  __u8 *out = (__u8 *)&name;
  for (int i = 0; i < sizeof(name); i++) {
    __u8 high = n->encoded[2 * i] - 'A', low = n->encoded[2 * i + 1] - 'A';
    if (high > 15 || low > 15)
      return 1;
    out[i] = high << 4 | low;
  }
  int len = sizeof(name.text);
  while (len > 0 && name.text[len - 1] == ' ')
    name.text[--len] = 0;
  if (!len)
    return 1;

  struct iphdr *ip = data + ETH_HLEN;
  __be32 claimant = ip->saddr, *owner = bpf_map_lookup_elem(&owners, &name);
  if (owner && *owner != claimant) {
    struct conflict c = {name, *owner, claimant};
    bpf_ringbuf_output(&conflicts, &c, sizeof(c), 0);
    return 2;
  }
  bpf_map_update_elem(&owners, &name, &claimant, BPF_ANY);
  return len << 16 | name.service << 8 | (__u8)name.text[len - 1];
}

char LICENSE[] SEC("license") = "GPL";
