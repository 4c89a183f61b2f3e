// Copies an IPv4 fragment into its datagram and tracks what is missing.
// packet: 0200000000010200000000020800450000541234200340115c26c0000201c6336407f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf35
// returns: 2016564637

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_DATAGRAM 2048

struct key {
  __be32 source, destination;
  __u32 id;
};

struct datagram {
  __u32 total;
  __u8 have[MAX_DATAGRAM / 8];
  __u8 bytes[MAX_DATAGRAM];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 64);
  __type(key, struct key);
  __type(value, struct datagram);
} datagrams SEC(".maps");

static const struct datagram blank;

SEC("tc")
int fragment_reassembly(struct __sk_buff *skb) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)))
    return 0;
  int flags = bpf_ntohs(ip.frag_off), offset = (flags & 0x1fff) * 8;
  int len = bpf_ntohs(ip.tot_len) - ip.ihl * 4;
  if (!(flags & 0x3fff) || len <= 0 || offset + len > MAX_DATAGRAM)
    return 1;

  struct key key = {ip.saddr, ip.daddr, ip.id};
  bpf_map_update_elem(&datagrams, &key, &blank, BPF_NOEXIST);
  struct datagram *d = bpf_map_lookup_elem(&datagrams, &key);
  if (!d ||
      bpf_skb_load_bytes(skb, ETH_HLEN + ip.ihl * 4, d->bytes + offset, len))
    return 2;
  for (int unit = offset / 8; unit * 8 < offset + len; unit++)
    d->have[unit] = 1;
  if (!(flags & 0x2000))
    d->total = offset + len;

  __u32 missing = 0, hash = 0;
  for (int i = 0; i < offset + len; i++) {
    if (d->have[i / 8])
      hash = hash * 31 + d->bytes[i];
    else
      missing++;
  }
  return (hash + missing + d->total) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
