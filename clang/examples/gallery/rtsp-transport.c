// Reads the client ports of an RTSP SETUP request and expects their streams.
// packet: 0200000000010200000000020800450000941234400040063bf4c0000201c6336407a028022a102030400000004d5018200000000000534554555020727473703a2f2f63616d2e6578616d706c652f6c6976652f747261636b3120525453502f312e300d0a435365713a20330d0a5472616e73706f72743a205254502f4156503b756e69636173743b636c69656e745f706f72743d383030302d383030330d0a0d0a
// returns: 2048771

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_PORTS 8

struct expectation {
  __be32 client;
  __u32 port;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct expectation);
  __type(value, __u32);
} expected SEC(".maps");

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

// Returns the text that follows the first occurrence of the word.
static const char *after(const char *text, const char *word) {
  for (; *text; text++) {
    int i = 0;
    while (word[i] && text[i] == word[i])
      i++;
    if (!word[i])
      return text + i;
  }
  return NULL;
}

static __u32 to_number(const char *s, const char **rest) {
  __u32 n = 0;
  while (*s >= '0' && *s <= '9' && n < 100000)
    n = n * 10 + *s++ - '0';
  *rest = s;
  return n;
}

SEC("tc")
int rtsp_transport(struct __sk_buff *skb) {
  char request[256];
  int len = load_payload(skb, request, sizeof(request) - 1);
  if (len < 6 || __builtin_memcmp(request, "SETUP ", 6))
    return 0;
  request[len] = 0;
  const char *p = after(request, "\nCSeq: ");
  if (!p)
    return 1;
  __u32 sequence = to_number(p, &p);
  p = after(request, "client_port=");
  if (!p)
    return 1;
  __u32 first = to_number(p, &p);
  __u32 last = *p == '-' ? to_number(p + 1, &p) : first;
  if (first < 1024 || last > 65535 || last < first || last - first >= MAX_PORTS)
    return 2;

  struct expectation e;
  if (bpf_skb_load_bytes(skb, ETH_HLEN + offsetof(struct iphdr, saddr),
                         &e.client, sizeof(e.client)))
    return 0;
  for (e.port = first; e.port <= last; e.port++)
    bpf_map_update_elem(&expected, &e, &sequence, BPF_ANY);
  return (last << 8 ^ sequence) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
