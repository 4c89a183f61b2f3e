// Counts the login methods packed into one XML-RPC multicall and limits them across the segments of a flow.
// packet: 0200000000010200000000020800450000f71234400040063b91c0000201c6336407a0280050000003e8000007d050182000000000003c6d6574686f6443616c6c3e3c6d6574686f644e616d653e73797374656d2e6d756c746963616c6c3c2f6d6574686f644e616d653e3c76616c75653e3c737472696e673e77702e6765745573657273426c6f67733c2f737472696e673e3c2f76616c75653e3c76616c75653e3c737472696e673e77702e6765744f7074696f6e733c2f737472696e673e3c2f76616c75653e3c76616c75653e3c737472696e673e77702e6765745573657273426c6f67733c2f737472696e673e3c2f76616c75653e3c2f6d6574686f6443616c6c3e
// returns: 204

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define LIMIT 5

struct flow {
  __u32 in_tag, length, multicall, logins, texts;
  char text[28];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u64);
  __type(value, struct flow);
} flows SEC(".maps");

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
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

static void finish_text(struct flow *f) {
  if (f->length && f->length < sizeof(f->text)) {
    f->text[f->length] = 0;
    f->texts++;
    if (same(f->text, "system.multicall"))
      f->multicall = 1;
    else if (same(f->text, "wp.getUsersBlogs") ||
             same(f->text, "wp.getProfile"))
      f->logins++;
  }
  f->length = 0;
}

SEC("tc")
int xmlrpc_multicall(struct __sk_buff *skb) {
  __u32 offset = payload_offset(skb);
  __u64 addresses;
  if (!offset || bpf_skb_load_bytes(skb, ETH_HLEN + 12, &addresses, 8))
    return 0;
  struct flow fresh = {};
  bpf_map_update_elem(&flows, &addresses, &fresh, BPF_NOEXIST);
  struct flow *f = bpf_map_lookup_elem(&flows, &addresses);
  if (!f)
    return 0;
  char chunk[64];
  while (offset < skb->len) {
    __u32 size = skb->len - offset;
    if (size > sizeof(chunk))
      size = sizeof(chunk);
    if (bpf_skb_load_bytes(skb, offset, chunk, size))
      return 1;
    offset += size;
    for (__u32 i = 0; i < size; i++) {
      char c = chunk[i];
      if (c == '<') {
        finish_text(f);
        f->in_tag = 1;
      } else if (c == '>') {
        f->in_tag = 0;
      } else if (!f->in_tag && c > ' ' && f->length < sizeof(f->text)) {
        f->text[f->length++] = c;
      }
    }
  }
  if (f->multicall && f->logins > LIMIT)
    return 2;
  return f->logins % 1000 * 100 + f->texts % 100;
}

char LICENSE[] SEC("license") = "GPL";
