// Counts the log events in Lumberjack frames and flags senders that skip numbers or overrun their window.
// packet: 0200000000010200000000020800450000841234400040063c04c0000201c6336407a02813b4000003e8000007d0501820000000000031570000000a3144000000010000000200000004686f73740000000464622d31000000046c696e6500000013636865636b706f696e7420636f6d706c657465324a00000002000000137b226d657373616765223a227265616479227d
// returns: 5002

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct sender {
  __u32 window, sequence, pending, gaps;
};
struct stream {
  struct __sk_buff *skb;
  __u32 offset;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __be32);
  __type(value, struct sender);
} senders SEC(".maps");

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

static int read_word(struct stream *s, __u32 *value) {
  __be32 wire;
  if (bpf_skb_load_bytes(s->skb, s->offset, &wire, 4))
    return -1;
  s->offset += 4;
  *value = bpf_ntohl(wire);
  return 0;
}

static int skip_string(struct stream *s, __u32 *bytes) {
  __u32 size;
  if (read_word(s, &size) || size > s->skb->len - s->offset)
    return -1;
  s->offset += size;
  *bytes += size;
  return 0;
}

SEC("tc")
int beats_window(struct __sk_buff *skb) {
  struct stream s = {skb, payload_offset(skb)};
  __be32 address;
  if (!s.offset || bpf_skb_load_bytes(skb, ETH_HLEN + 12, &address, 4))
    return 0;
  struct sender *known = bpf_map_lookup_elem(&senders, &address), state = {};
  if (known)
    state = *known;
  __u32 bytes = 0, events = 0;
  char tag[2];
  while (!bpf_skb_load_bytes(skb, s.offset, tag, 2)) {
    __u32 number, pairs;
    s.offset += 2;
    if ((tag[0] != '1' && tag[0] != '2') || read_word(&s, &number))
      return 1;
    if (tag[1] == 'W') {
      state.window = number;
      state.pending = state.sequence = 0;
      continue;
    }
    if (tag[1] == 'D') {
      if (read_word(&s, &pairs))
        return 1;
      while (pairs--)
        if (skip_string(&s, &bytes) || skip_string(&s, &bytes))
          return 1;
    } else if (tag[1] != 'J' || skip_string(&s, &bytes)) {
      break;
    }
    state.gaps += number != state.sequence + 1;
    state.sequence = number;
    if (++state.pending > state.window)
      return 2;
    events++;
  }
  bpf_map_update_elem(&senders, &address, &state, BPF_ANY);
  return bytes * 100 + events;
}

char LICENSE[] SEC("license") = "GPL";
