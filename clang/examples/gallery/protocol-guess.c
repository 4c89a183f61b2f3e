// Labels a TCP connection by the first bytes that it sends.
// packet: 02000000000102000000000208004500004f1234400040063c39c0000201c6336407a02820fb102030400000004d50182000000000004f5054494f4e53202a20485454502f312e310d0a486f73743a20612e6578616d706c650d0a0d0a
// returns: 73729

#include <stddef.h>

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum protocol { UNKNOWN, HTTP, HTTP2, SSH, TLS, SMTP, VNC, TEXT, PROTOCOLS };

static const struct {
  const char *prefix;
  enum protocol protocol;
} openings[] = {
    {"GET ", HTTP},          {"POST ", HTTP},   {"PUT ", HTTP},
    {"HEAD ", HTTP},         {"DELETE ", HTTP}, {"OPTIONS ", HTTP},
    {"PRI * HTTP/2", HTTP2}, {"SSH-2.0-", SSH}, {"\x16\x03", TLS},
    {"EHLO ", SMTP},         {"RFB 003.", VNC},
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 8192);
  __type(key, __u64);
  __type(value, __u32);
} labels SEC(".maps");

__u64 connections[PROTOCOLS];

static enum protocol guess(const char *bytes, __u32 len) {
  for (unsigned i = 0; i < sizeof(openings) / sizeof(openings[0]); i++) {
    size_t n = __builtin_strlen(openings[i].prefix);
    if (n <= len && !__builtin_memcmp(bytes, openings[i].prefix, n))
      return openings[i].protocol;
  }
  for (__u32 i = 0; i < len; i++)
    if ((bytes[i] < ' ' || bytes[i] > '~') && bytes[i] != '\r' &&
        bytes[i] != '\n')
      return UNKNOWN;
  return TEXT;
}

SEC("tc")
int protocol_guess(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP ||
      bpf_skb_load_bytes(skb, ETH_HLEN + ip.ihl * 4, &tcp, sizeof(tcp)))
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4 + tcp.doff * 4;
  if (offset >= skb->len)
    return 0;

  __u64 key = (__u64)ip.saddr << 32 | (__u32)tcp.source << 16 | tcp.dest;
  __u32 *known = bpf_map_lookup_elem(&labels, &key);
  if (known)
    return *known & 0x7fffffff;

  char first[32];
  __u32 len = skb->len - offset;
  if (len > sizeof(first))
    len = sizeof(first);
  if (bpf_skb_load_bytes(skb, offset, first, len))
    return 0;
  __u32 protocol = guess(first, len);
  bpf_map_update_elem(&labels, &key, &protocol, BPF_ANY);
  connections[protocol]++;
  return (connections[protocol] << 16 | len << 8 | protocol) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
