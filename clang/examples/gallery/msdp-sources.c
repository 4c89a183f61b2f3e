// Limits how many multicast sources each rendezvous point may announce over MSDP.
// packet: 02000000000102000000000208004500005f1234400040063c29c0000201c6336407a028027f000003e8000007d05018200000000000040003010020020a00000100000020e9010203c000020500000020e8010203c0000206010014010a00000200000020e9010204c0000207
// returns: 201

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SOURCE_LIMIT 500

struct channel {
  __u32 group, source;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 8192);
  __type(key, struct channel);
  __type(value, __u32);
} active SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __u32);
  __type(value, __u32);
} announced SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

// Returns where the TCP payload starts, or 0 if there is none.
static __u32 payload_offset(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) || tcp.doff < 5)
    return 0;
  offset += tcp.doff * 4;
  return offset < skb->len ? offset : 0;
}

static int admit(__u32 point, struct channel *channel) {
  __u8 first = channel->group >> 24;
  if (first < 224 || first >= 239 || first == 232)
    return 0;
  if (bpf_map_lookup_elem(&active, channel))
    return 1;
  __u32 none = 0;
  bpf_map_update_elem(&announced, &point, &none, BPF_NOEXIST);
  __u32 *count = bpf_map_lookup_elem(&announced, &point);
  if (!count || *count >= SOURCE_LIMIT)
    return 0;
  __sync_fetch_and_add(count, 1);
  return !bpf_map_update_elem(&active, channel, &point, BPF_ANY);
}

SEC("tc")
int msdp_sources(struct __sk_buff *skb) {
  __u32 offset = payload_offset(skb);
  if (!offset)
    return 0;
  int admitted = 0, refused = 0;
  __u8 header[8], entry[12];
  while (!bpf_skb_load_bytes(skb, offset, header, 3)) {
    __u16 length = be16(header + 1);
    if (length < 3)
      return 1;
    if (header[0] == 1) {
      if (bpf_skb_load_bytes(skb, offset, header, 8) ||
          8 + header[3] * 12 > length)
        return 1;
      for (int i = 0; i < header[3]; i++) {
        if (bpf_skb_load_bytes(skb, offset + 8 + i * 12, entry, 12))
          return 1;
        struct channel channel = {be32(entry + 4), be32(entry + 8)};
        if (admit(be32(header + 4), &channel))
          admitted++;
        else
          refused++;
      }
    }
    offset += length;
  }
  return admitted * 100 + refused;
}

char LICENSE[] SEC("license") = "GPL";
