// Counts server-sent events by type, with a parser whose state outlives the segment.
// packet: 0200000000010200000000020800450000771234400040063c11c0000201c63364071f90a028102030400000000150182000000000003a2070696e670a0a6576656e743a2070726963650a646174613a207b2261223a317d0a646174613a206d6f72650a0a69643a20370d0a646174613a20706c61696e0d0a0d0a6576656e743a20707269
// returns: 131091

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct name {
  char text[16];
};

struct stream {
  struct name type;
  char field[8];
  __u32 field_size, type_size, in_value, bytes;
};

struct walk {
  struct __sk_buff *skb;
  struct stream *s;
  __u32 offset, events, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, __be16);
  __type(value, struct stream);
} streams SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 64);
  __type(key, struct name);
  __type(value, __u64);
} counts SEC(".maps");

// Returns where the payload starts, or 0 if the packet is for someone else.
static __u32 payload_offset(struct __sk_buff *skb, __u16 port) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) ||
      tcp.source != bpf_htons(port))
    return 0;
  return tcp.doff < 5 ? 0 : offset + tcp.doff * 4;
}

static int equals(const char *s, __u32 n, const char *word) {
  __u32 i = 0;
  while (i < n && word[i] && s[i] == word[i])
    i++;
  return i == n && !word[i];
}

static void dispatch(struct walk *w, struct stream *s) {
  __u64 one = 1, *count = bpf_map_lookup_elem(&counts, &s->type);
  if (count)
    __sync_fetch_and_add(count, 1);
  else
    bpf_map_update_elem(&counts, &s->type, &one, BPF_NOEXIST);
  w->events++;
  w->bytes += s->bytes;
}

static long step(__u32 i, void *context) {
  struct walk *w = context;
  struct stream *s = w->s;
  char c;
  if (bpf_skb_load_bytes(w->skb, w->offset + i, &c, 1))
    return 1;
  if (c == '\r')
    return 0;
  if (c == '\n') {
    if (!s->field_size && !s->in_value) {
      if (s->bytes)
        dispatch(w, s);
      *s = (struct stream){};
    }
    s->field_size = s->in_value = 0;
  } else if (!s->in_value) {
    if (c == ':')
      s->in_value = 1;
    else if (s->field_size < sizeof(s->field))
      s->field[s->field_size++] = c;
  } else if (equals(s->field, s->field_size, "data")) {
    s->bytes++;
  } else if (c != ' ' && s->type_size < sizeof(s->type.text) &&
             equals(s->field, s->field_size, "event")) {
    s->type.text[s->type_size++] = c;
  }
  return 0;
}

SEC("tc")
int event_stream_counts(struct __sk_buff *skb) {
  struct walk w = {.skb = skb, .offset = payload_offset(skb, 8080)};
  __u8 first;
  __be16 port;
  if (!w.offset || w.offset >= skb->len ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &first, 1) ||
      bpf_skb_load_bytes(skb, ETH_HLEN + (first & 15) * 4 + 2, &port, 2))
    return 0;
  struct stream fresh = {};
  bpf_map_update_elem(&streams, &port, &fresh, BPF_NOEXIST);
  w.s = bpf_map_lookup_elem(&streams, &port);
  if (!w.s)
    return 0;
  bpf_loop(skb->len - w.offset, step, &w, 0);
  return (w.events & 0x7fff) << 16 | (w.bytes & 0xffff);
}

char LICENSE[] SEC("license") = "GPL";
