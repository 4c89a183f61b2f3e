// Counts the IRC messages that each nickname sends to each channel.
// packet: 0200000000010200000000020800450000651234400040063c23c0000201c6336407a0281a0b102030400000004d50182000000000003a616c69636521616c40686f73742e6578616d706c6520505249564d534720234b65726e656c203a697320746865206275696c6420677265656e3f0d0a
// returns: 70507

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct talker {
  char nick[16], channel[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct talker);
  __type(value, __u32);
} messages SEC(".maps");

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

static const char *copy_word(const char *s, char stop, char *out, int size) {
  int n = 0;
  for (; *s && *s != ' ' && *s != stop; s++)
    if (n < size - 1)
      out[n++] = *s >= 'A' && *s <= 'Z' ? *s + 32 : *s;
  return s;
}

SEC("tc")
int irc_message(struct __sk_buff *skb) {
  char line[160];
  int len = load_payload(skb, line, sizeof(line) - 1);
  if (len <= 0)
    return 0;
  line[len] = 0;
  if (line[0] != ':')
    return 0;

  struct talker key = {};
  const char *p = copy_word(line + 1, '!', key.nick, sizeof(key.nick));
  p = __builtin_strchr(p, ' ');
  if (!p || __builtin_strncmp(p, " PRIVMSG #", 10))
    return 1;
  p = copy_word(p + 9, ',', key.channel, sizeof(key.channel));
  p = __builtin_strchr(p, ':');
  if (!p)
    return 2;
  int text = 0;
  for (p++; *p && *p != '\r'; p++)
    text++;

  __u32 *seen = bpf_map_lookup_elem(&messages, &key);
  __u32 count = seen ? *seen + 1 : 1;
  bpf_map_update_elem(&messages, &key, &count, BPF_ANY);
  return (count << 16 | text << 8 | (__u8)key.channel[1]) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
