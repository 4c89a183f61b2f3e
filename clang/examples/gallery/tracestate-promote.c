// Moves this vendor's member to the front of a W3C tracestate header without changing its length.
// packet: 0200000000010200000000020800450000911234400040063bf7c0000201c6336407a0281f90000003e8000007d05018200000000000474554202f70617920485454502f312e310d0a486f73743a20610d0a547261636553746174653a20726f6a6f3d303066303637616130626139303262372c636f6e676f3d7436317263576b674d7a452c656467653d733a313b703a34322c6f743d74683a380d0a0d0a
// returns: 1540504

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define HEADER "\ntracestate: "

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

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

static void reverse(char *text, int from, int to) {
  for (to--; from < to; from++, to--) {
    char c = text[from];
    text[from] = text[to];
    text[to] = c;
  }
}

static __u32 find_value(struct __sk_buff *skb, __u32 offset) {
  __u32 matched = 0;
  char c;
  while (!bpf_skb_load_bytes(skb, offset++, &c, 1)) {
    if (c >= 'A' && c <= 'Z')
      c += 32;
    if (c != HEADER[matched])
      matched = c == '\n';
    else if (++matched == sizeof(HEADER) - 1)
      return offset;
  }
  return 0;
}

SEC("tc")
int tracestate_promote(struct __sk_buff *skb) {
  __u32 offset = payload_offset(skb);
  if (!offset || !(offset = find_value(skb, offset)) || offset >= skb->len)
    return 0;
  char value[256];
  __u32 size = skb->len - offset;
  if (size > sizeof(value))
    size = sizeof(value);
  if (bpf_skb_load_bytes(skb, offset, value, size))
    return 0;
  int length = 0;
  while (length < size && value[length] != '\r')
    length++;
  if (length == size)
    return 1;
  int members = 0, from = -1, to = 0;
  for (int start = 0, i = 0; i <= length; i++) {
    if (i < length && value[i] != ',')
      continue;
    if (from < 0 && starts_with(value + start, value + i, "edge=")) {
      from = start;
      to = i;
    }
    members++;
    start = i + 1;
  }
  if (members > 32)
    return 1;
  if (from <= 0)
    return 2;
  reverse(value, 0, from - 1);
  reverse(value, from, to);
  reverse(value, 0, to);
  if (bpf_skb_store_bytes(skb, offset, value, to, BPF_F_RECOMPUTE_CSUM))
    return 3;
  return hash_bytes(value, length) % 100000 * 100 + members;
}

char LICENSE[] SEC("license") = "GPL";
