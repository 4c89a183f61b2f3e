// Splits a NATS PUB line into words and adds its size to the subject's total.
// packet: 02000000000102000000000208004500005c1234400040063c2cc0000201c6336407a028107e102030400000004d50182000000000005055422073656e736f72732e666c6f6f72322e74656d7020205f494e424f582e37372031310d0a32312e352064656720432e0d0a
// returns: 725764

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_WORDS 4

struct subject {
  char name[48];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, struct subject);
  __type(value, __u64);
} published SEC(".maps");

// Cuts the line in place; fails if it has too many words.
static int split(char *line, char **words) {
  int count = 0;
  while (*line) {
    if (*line == ' ' || *line == '\t') {
      *line++ = 0;
      continue;
    }
    if (count == MAX_WORDS)
      return -1;
    words[count++] = line;
    while (*line && *line != ' ' && *line != '\t')
      line++;
  }
  return count;
}

SEC("tc")
int nats_subject(struct __sk_buff *skb) {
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

  char line[128];
  __u32 len = skb->len - offset;
  if (len > sizeof(line))
    len = sizeof(line);
  if (bpf_skb_load_bytes(skb, offset, line, len))
    return 0;
  char *cr = __builtin_memchr(line, '\r', len);
  if (!cr)
    return 1;
  *cr = 0;

  char *words[MAX_WORDS];
  int count = split(line, words);
  if (count < 3 || __builtin_strcmp(words[0], "PUB"))
    return 2;
  __u64 size = 0;
  for (char *p = words[count - 1]; *p >= '0' && *p <= '9'; p++)
    size = size * 10 + (*p - '0');

  struct subject key = {};
  __builtin_strncpy(key.name, words[1], sizeof(key.name) - 1);
  __u64 *total = bpf_map_lookup_elem(&published, &key);
  if (total)
    size += *total;
  bpf_map_update_elem(&published, &key, &size, BPF_ANY);
  return (size << 16 ^ __builtin_strlen(key.name) << 8 ^ count) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
