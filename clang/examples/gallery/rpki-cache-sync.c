// Follows an RPKI-to-Router session and mirrors its IPv4 and IPv6 origin records in a map.
// packet: 02000000000102000000000208004500007c1234400040063c0cc0000201c6336407a0280143000003e8000007d050182000000000000103000700000008010400000000001401101800c63300000000fbf401060000000000200120300020010db80000000000000000000000000000fbf501070007000000180000012300000e1000000e1000000e10
// returns: 29102

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct origin {
  __u8 prefix[16];
  __u32 as;
  __u8 size, bits, longest, unused;
};
struct walk {
  struct __sk_buff *skb;
  __u32 offset, changes, serial;
  int broken;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 65536);
  __type(key, struct origin);
  __type(value, __u8);
} origins SEC(".maps");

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

static int has_host_bits(const struct origin *o) {
  for (int i = o->bits / 8; i < o->size; i++) {
    __u8 host = i == o->bits / 8 ? 0xff >> o->bits % 8 : 0xff;
    if (o->prefix[i] & host)
      return 1;
  }
  return 0;
}

static long read_pdu(__u32 index, void *context) {
  struct walk *w = context;
  __u8 pdu[32] = {};
  if (bpf_skb_load_bytes(w->skb, w->offset, pdu, 8))
    return 1;
  __u32 length = be32(pdu + 4);
  if (length < 8 || length > w->skb->len - w->offset) {
    w->broken = 1;
    return 1;
  }
  if (length <= sizeof(pdu) &&
      bpf_skb_load_bytes(w->skb, w->offset, pdu, length))
    return 1;
  w->offset += length;
  if (pdu[1] == 7)
    w->serial = be32(pdu + 8);
  if (pdu[1] != 4 && pdu[1] != 6)
    return 0;
  struct origin o = {
      .size = pdu[1] == 4 ? 4 : 16, .bits = pdu[9], .longest = pdu[10]};
  for (int i = 0; i < o.size; i++)
    o.prefix[i] = pdu[12 + i];
  o.as = be32(pdu + 12 + o.size);
  if (length != 16 + o.size || o.bits > o.longest || o.longest > o.size * 8 ||
      has_host_bits(&o)) {
    w->broken = 1;
    return 1;
  }
  __u8 present = 1;
  if (pdu[8] & 1)
    bpf_map_update_elem(&origins, &o, &present, BPF_ANY);
  else
    bpf_map_delete_elem(&origins, &o);
  w->changes++;
  return 0;
}

SEC("tc")
int rpki_cache_sync(struct __sk_buff *skb) {
  struct walk w = {.skb = skb, .offset = payload_offset(skb)};
  if (!w.offset)
    return 0;
  bpf_loop(skb->len / 8, read_pdu, &w, 0);
  return w.broken ? 1 : w.serial % 10000 * 100 + w.changes;
}

char LICENSE[] SEC("license") = "GPL";
