// Hides a host's uptime by shifting its TCP timestamps by a per-flow offset.
// packet: 0200000000010200000000020800450000361234400040063c52c0000201c6336407a02801bb102030400000004d80182000000000000101080a0001e240000000076869
// returns: 131345886

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct flow {
  __be32 source, target;
  __be16 source_port, target_port;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 16384);
  __type(key, struct flow);
  __type(value, __u32);
} offsets SEC(".maps");

__u32 secret = 0x5bd1e995;

static __u32 offset_for(const struct flow *f) {
  __u32 *known = bpf_map_lookup_elem(&offsets, f);
  if (known)
    return *known;
  __u32 h = secret;
  for (int i = 0; i < sizeof(*f); i++)
    h = (h ^ ((const __u8 *)f)[i]) * 16777619;
  bpf_map_update_elem(&offsets, f, &h, BPF_NOEXIST);
  return h;
}

static __u16 sum_of(const __u8 *p, __u32 len) {
  __u32 sum = 0;
  for (__u32 i = 0; i < len; i += 2)
    sum += p[i] << 8 | p[i + 1];
  sum = (sum >> 16) + (sum & 0xffff);
  return sum + (sum >> 16);
}

SEC("tc")
int timestamp_shift(struct __sk_buff *skb) {
  struct iphdr ip;
  struct {
    struct tcphdr tcp;
    __u8 options[40];
  } h;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return 0;
  __u32 at = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, at, &h.tcp, sizeof(h.tcp)) || h.tcp.doff < 8)
    return 0;
  __u32 len = h.tcp.doff * 4 - sizeof(h.tcp), i = 0;
  if (bpf_skb_load_bytes(skb, at + sizeof(h.tcp), h.options, len))
    return 1;
  while (i + 10 <= len && h.options[i] != 8) {
    if (!h.options[i])
      return 0;
    i += h.options[i] == 1 || !h.options[i + 1] ? 1 : h.options[i + 1];
  }
  if (i + 10 > len)
    return 0;

  struct flow f = {ip.saddr, ip.daddr, h.tcp.source, h.tcp.dest};
  __be32 stamp;
  __u32 sum = (__u16)~bpf_ntohs(h.tcp.check) + (__u16)~sum_of(h.options, len);
  __builtin_memcpy(&stamp, h.options + i + 2, 4);
  stamp = bpf_htonl(bpf_ntohl(stamp) + offset_for(&f));
  __builtin_memcpy(h.options + i + 2, &stamp, 4);
  sum += sum_of(h.options, len);
  sum = (sum >> 16) + (sum & 0xffff);
  h.tcp.check = bpf_htons(~(sum + (sum >> 16)));
  if (bpf_skb_store_bytes(skb, at, &h, sizeof(h.tcp) + len, 0))
    return 1;
  return bpf_ntohl(stamp) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
