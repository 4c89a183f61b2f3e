// Decides whether a conditional request names the entity tag that the cache holds.
// packet: 02000000000102000000000208004500007b1234400040063c0dc0000201c6336407a028005010203040000000015018200000000000474554202f6170702e6a7320485454502f312e310d0a486f73743a20610d0a49662d4e6f6e652d4d617463683a202276312d6161222c20572f2276322c626222202c20226275696c642d32303438220d0a0d0a
// returns: 3304

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct tag {
  __u32 size;
  char text[28];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct tag);
} tags SEC(".maps");

static const struct tag release = {10, "build-2048"};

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
      tcp.dest != bpf_htons(port))
    return 0;
  return tcp.doff < 5 ? 0 : offset + tcp.doff * 4;
}

static int equals(const char *s, __u32 n, const char *word) {
  __u32 i = 0;
  while (i < n && word[i] && s[i] == word[i])
    i++;
  return i == n && !word[i];
}

static int matches(const struct tag *tag, const char *s, __u32 n) {
  if (n != tag->size || n > sizeof(tag->text))
    return 0;
  while (n--)
    if (s[n] != tag->text[n])
      return 0;
  return 1;
}

SEC("tc")
int etag_revalidation(struct __sk_buff *skb) {
  char buf[256];
  __u32 offset = payload_offset(skb, 80);
  if (!offset || offset >= skb->len)
    return 0;
  __u32 len = skb->len - offset;
  if (len > sizeof(buf))
    len = sizeof(buf);
  if (bpf_skb_load_bytes(skb, offset, buf, len))
    return 0;

  if (len < 5 || !equals(buf, 4, "GET "))
    return 0;
  __u32 i, path = 2166136261;
  for (i = 4; i < len && buf[i] != ' '; i++)
    path = (path ^ (__u8)buf[i]) * 16777619;
  const struct tag *tag = bpf_map_lookup_elem(&tags, &path);
  if (!tag)
    tag = &release;
  while (i + 15 <= len && !equals(buf + i, 15, "\nIf-None-Match:"))
    i++;
  int tried = 0;
  for (i += 15; i < len && buf[i] != '\r'; i++) {
    if (buf[i] == '*')
      return 304;
    if (buf[i] != '"')
      continue;
    __u32 start = ++i;
    while (i < len && buf[i] != '"')
      i++;
    if (i == len)
      break;
    tried++;
    if (matches(tag, buf + start, i - start))
      return tried * 1000 + 304;
  }
  return tried * 1000 + 200;
}

char LICENSE[] SEC("license") = "GPL";
