// Checks that the tags of an XML message balance and that it declares no entities.
// packet: 0200000000010200000000020800450000841234400040063c04c0000201c6336407a0281f90102030400000004d50182000000000003c3f786d6c2076657273696f6e3d22312e30223f3e3c63616c6c2069643d2237223e3c6e616d653e73756d3c2f6e616d653e3c617267733e3c693e313c2f693e3c6e696c2f3e3c693e323c2f693e3c2f617267733e3c2f63616c6c3e
// returns: 1539

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_DEPTH 16

enum { MALFORMED = 1, TOO_DEEP, DECLARATION };

struct document {
  char text[512];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct document);
} documents SEC(".maps");

// Copies the start of the TCP payload and returns how many bytes that is.
static int load_payload(struct __sk_buff *skb, void *buf, __u32 size) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return -1;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)))
    return -1;
  offset += tcp.doff * 4;
  if (offset >= skb->len)
    return -1;
  __u32 len = skb->len - offset;
  if (len > size)
    len = size;
  return bpf_skb_load_bytes(skb, offset, buf, len) ? -1 : (int)len;
}

SEC("tc")
int xml_nesting(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct document *d = bpf_map_lookup_elem(&documents, &zero);
  if (!d)
    return 0;
  const char *text = d->text;
  int len = load_payload(skb, d->text, sizeof(d->text));
  if (len <= 0 || text[0] != '<')
    return 0;

  __u32 open[MAX_DEPTH];
  int depth = 0, deepest = 0, elements = 0;
  for (int i = 0; i < len; i++) {
    if (text[i] != '<')
      continue;
    if (++i == len)
      return MALFORMED;
    char kind = text[i];
    if (kind == '!')
      return DECLARATION;
    if (kind == '/')
      i++;
    __u32 name = 0;
    for (; i < len && text[i] != ' ' && text[i] != '>' && text[i] != '/'; i++)
      name = name * 31 + text[i];
    while (i < len && text[i] != '>')
      i++;
    if (i == len)
      return MALFORMED;
    if (kind == '/') {
      if (depth == 0 || open[--depth] != name)
        return MALFORMED;
    } else if (kind != '?') {
      elements++;
      if (text[i - 1] == '/')
        continue;
      if (depth == MAX_DEPTH)
        return TOO_DEEP;
      open[depth++] = name;
      if (depth > deepest)
        deepest = depth;
    }
  }
  return depth ? MALFORMED : elements << 8 | deepest;
}

char LICENSE[] SEC("license") = "GPL";
