// Blocks AJP forward requests that set the servlet include attributes.
// packet: 02000000000102000000000208004500009c1234400040063becc0000201c6336407a0281f49102030400000004d5018200060bd00001234007002020008485454502f312e310000092f6170702f636172740000093139322e302e322e3900ffff000473686f700001bb010002a00b000473686f70000004782d69640000023737000500066974656d3d33000a000f414a505f52454d4f54455f504f525400000435313030000b0100ff
// returns: 90203

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { FORWARD_REQUEST = 2, NAMED = 0x0a, KEY_SIZE = 0x0b, LAST = 0xff };

struct stream {
  struct __sk_buff *skb;
  __u32 offset;
  bool failed;
};

static __u32 get(struct stream *s, int bytes) {
  __u32 value = 0;
  while (bytes--) {
    __u8 byte;
    if (bpf_skb_load_bytes(s->skb, s->offset++, &byte, 1)) {
      s->failed = true;
      return 0;
    }
    value = value << 8 | byte;
  }
  return value;
}

static __u32 skip_string(struct stream *s) {
  __u32 size = get(s, 2);
  if (size == 0xffff)
    return 0;
  s->offset += size + 1;
  return size;
}

static bool reserved_name(struct stream *s) {
  static const char prefix[] = "javax.servlet.include.";
  char name[sizeof(prefix) - 1];
  __u32 start = s->offset + 2;
  if (skip_string(s) < sizeof(name) ||
      bpf_skb_load_bytes(s->skb, start, name, sizeof(name)))
    return false;
  for (int i = 0; prefix[i]; i++)
    if (name[i] != prefix[i])
      return false;
  return true;
}

SEC("tc")
int ajp_attributes(struct __sk_buff *skb) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  struct tcphdr tcp;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) || tcp.doff < 5 ||
      tcp.dest != bpf_htons(8009))
    return 0;
  offset += tcp.doff * 4;
  if (offset >= skb->len)
    return 0;
  struct stream s = {skb, offset, false};
  if (get(&s, 2) != 0x1234 || get(&s, 2) < 2 || get(&s, 1) != FORWARD_REQUEST)
    return 0;
  s.offset++; // method
  skip_string(&s);
  __u32 uri = skip_string(&s);
  for (int i = 0; i < 3; i++)
    skip_string(&s);
  s.offset += 3; // port and TLS flag

  __u32 headers = get(&s, 2);
  for (__u32 i = 0; i < headers && !s.failed; i++) {
    __u32 name = get(&s, 2);
    if (name >> 8 != 0xa0)
      s.offset += name + 1;
    skip_string(&s);
  }
  for (int attributes = 0; !s.failed; attributes++) {
    __u32 code = get(&s, 1);
    if (code == LAST)
      return uri * 10000 + headers * 100 + attributes;
    if (code == NAMED && reserved_name(&s))
      return 2;
    if (code == KEY_SIZE)
      s.offset += 2;
    else
      skip_string(&s);
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
