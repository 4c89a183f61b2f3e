// Charges each TURN channel for the data that a TCP segment carries on it.
// packet: 02000000000102000000000208004500005c1234400040063c2cc0000201c6336407a0280d96000010000000200050182000000000004001000568656c6c6f000000000100002112a4420000000000000000000000004002000831323334353637384001004070617274
// returns: 77

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define QUOTA 1000000

struct channel {
  __u32 client, number;
};

struct walk {
  struct __sk_buff *skb;
  __u32 off, client, charged;
  int refused;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct channel);
  __type(value, __u64);
} usage SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static long next_message(__u32 index, struct walk *w) {
  __u8 header[4];
  if (bpf_skb_load_bytes(w->skb, w->off, header, 4))
    return 1;
  __u32 size = be16(header + 2);
  if (header[0] < 0x40) {
    w->off += 20 + size;
    return 0;
  }
  if (header[0] > 0x4f) {
    w->refused = 1;
    return 1;
  }
  struct channel key = {w->client, be16(header)};
  __u64 first = size, *used = bpf_map_lookup_elem(&usage, &key);
  if (!used)
    bpf_map_update_elem(&usage, &key, &first, BPF_NOEXIST);
  else if (__sync_add_and_fetch(used, size) > QUOTA)
    w->refused = 1;
  w->charged += size;
  w->off += 4 + (size + 3) / 4 * 4;
  return w->refused;
}

SEC("tc")
int turn_channel_quota(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)) ||
      tcp.dest != bpf_htons(3478) || tcp.doff < 5)
    return 0;
  off += tcp.doff * 4;
  struct walk w = {.skb = skb, .off = off, .client = ip.saddr};
  bpf_loop(skb->len / 4, next_message, &w, 0);
  return w.refused ? 1 : w.charged;
}

char LICENSE[] SEC("license") = "GPL";
