// Chooses the chat cluster for an XMPP stream from the domain in its opening tag.
// packet: 02000000000102000000000208004500009c1234400040063becc0000201c6336407a0281466000003e8000007d050182000000000003c3f786d6c2076657273696f6e3d27312e30273f3e3c73747265616d3a73747265616d2066726f6d3d276f707340696d2e6578616d706c652720746f3d22436861742e4578616d706c652e4f5247222076657273696f6e3d27312e302720786d6c6e733d276a61626265723a636c69656e74273e
// returns: 1607

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum state { OUTSIDE, OPENED, DECLARATION, NAME, QUOTE, VALUE, DONE };
struct domain {
  char text[64];
};
struct scan {
  struct __sk_buff *skb;
  __u32 start, name, length;
  enum state state;
  char quote;
  struct domain domain;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct domain);
  __type(value, __u32);
} clusters SEC(".maps");

static __u32 hash_bytes(const void *data, __u32 size) {
  const __u8 *bytes = data;
  __u32 hash = 2166136261u;
  for (__u32 i = 0; i < size; i++)
    hash = (hash ^ bytes[i]) * 16777619;
  return hash;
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

static long step(__u32 i, void *context) {
  struct scan *s = context;
  char c;
  if (bpf_skb_load_bytes(s->skb, s->start + i, &c, 1))
    return 1;
  switch (s->state) {
  case OUTSIDE:
    if (c == '<')
      s->state = OPENED;
    break;
  case OPENED:
    s->state = c == '?' ? DECLARATION : NAME;
    break;
  case DECLARATION:
    if (c == '>')
      s->state = OUTSIDE;
    break;
  case NAME:
    if (c == '>')
      return 1;
    if (c == '=')
      s->state = QUOTE;
    else
      s->name = c <= ' ' ? 0 : s->name << 8 | (__u8)c;
    break;
  case QUOTE:
    if (c != '"' && c != '\'')
      return 1;
    s->quote = c;
    s->state = VALUE;
    break;
  case VALUE: {
    int wanted = s->name == ('t' << 8 | 'o');
    if (c == s->quote) {
      s->state = wanted ? DONE : NAME;
      s->name = 0;
      return wanted;
    }
    if (!wanted)
      break;
    if (s->length == sizeof(s->domain.text) - 1)
      return 1;
    s->domain.text[s->length++] = c >= 'A' && c <= 'Z' ? c + 32 : c;
    break;
  }
  case DONE:
    return 1;
  }
  return 0;
}

SEC("tc")
int xmpp_domain_route(struct __sk_buff *skb) {
  struct scan s = {.skb = skb, .start = payload_offset(skb)};
  if (!s.start)
    return 0;
  bpf_loop(skb->len - s.start, step, &s, 0);
  if (s.state != DONE || !s.length)
    return 1;
  __u32 *pinned = bpf_map_lookup_elem(&clusters, &s.domain);
  skb->mark = pinned ? *pinned % 16 : hash_bytes(s.domain.text, s.length) % 16;
  return s.length * 100 + skb->mark;
}

char LICENSE[] SEC("license") = "GPL";
