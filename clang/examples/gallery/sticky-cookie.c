// Finds the routing cookie of an HTTP request and remembers its backend.
// packet: 0200000000010200000000020800450000821234400040063c06c0000201c63364079c400050000003e8000007d05018100000000000474554202f20485454502f312e310d0a486f73743a20612e6578616d706c650d0a436f6f6b69653a207468656d653d6461726b3b2078726f7574653d313b20726f7574653d62376633613931633b206c616e673d656e0d0a0d0a
// returns: 1709245100

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct request {
  char text[1024];
};

struct token {
  char text[24];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct request);
} buffers SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct token);
  __type(value, __u32);
} backends SEC(".maps");

static int payload_offset(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return -1;
  int off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)))
    return -1;
  return off + tcp.doff * 4;
}

SEC("tc")
int sticky_cookie(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct request *r = bpf_map_lookup_elem(&buffers, &zero);
  int off = payload_offset(skb);
  if (!r || off < 0 || off >= skb->len)
    return 0;
  __u32 len = skb->len - off;
  if (len >= sizeof(r->text))
    len = sizeof(r->text) - 1;
  if (bpf_skb_load_bytes(skb, off, r->text, len))
    return 0;
  r->text[len] = 0;

  char *p = __builtin_strstr(r->text, "\r\nCookie:");
  if (!p)
    return 1;
  for (p += 9; *p && *p != '\r';) {
    p += __builtin_strspn(p, "; ");
    __u32 n = __builtin_strcspn(p, ";\r");
    if (n > 6 && n - 6 <= sizeof(struct token) &&
        !__builtin_memcmp(p, "route=", 6)) {
      struct token t = {};
      __builtin_memcpy(t.text, p + 6, n - 6);
      __u32 backend = 0;
      for (int i = 0; i < sizeof(t.text); i++)
        backend = backend * 31 + t.text[i];
      bpf_map_update_elem(&backends, &t, &backend, BPF_NOEXIST);
      return backend & 0x7fffffff;
    }
    p += n;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
