// Flags HTTP requests whose headers leave the length of the body ambiguous.
// packet: 0200000000010200000000020800450000891234400040063bffc0000201c6336407a0280050102030400000004d5018200000000000504f5354202f6120485454502f312e310d0a486f73743a20780d0a436f6e74656e742d4c656e6774683a2031320d0a636f6e74656e742d6c656e6774683a20370d0a5472616e736665722d456e636f64696e67203a206368756e6b65640d0a0d0a
// returns: 1308

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum {
  BARE_NEWLINE = 1,
  FOLDED = 2,
  SPACE_IN_NAME = 4,
  TWO_LENGTHS = 8,
  BOTH = 16
};

// Returns the number of payload bytes copied, or 0.
static __u32 read_segment(struct __sk_buff *skb, void *to, __u32 room) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) < 0)
    return 0;
  __u32 at = ETH_HLEN + 4 * ip.ihl;
  if (ip.protocol != IPPROTO_TCP ||
      bpf_skb_load_bytes(skb, at, &tcp, sizeof(tcp)) < 0)
    return 0;
  at += 4 * tcp.doff;
  if (skb->len <= at)
    return 0;
  __u32 n = skb->len - at < room ? skb->len - at : room;
  return bpf_skb_load_bytes(skb, at, to, n) < 0 ? 0 : n;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool named(const char *line, int len, const char *name) {
  int i;
  for (i = 0; name[i]; i++)
    if (i == len || (line[i] | 32) != name[i])
      return false;
  return i == len;
}

SEC("tc")
int http_smuggling(struct __sk_buff *skb) {
  char buf[192];
  int len = read_segment(skb, buf, sizeof(buf));
  int start = 0, colon = -1, lines = 0, flags = 0, lengths = 0;
  __u32 length = 0;
  bool chunked = false;
  for (int i = 1; i < len; i++) {
    if (buf[i] == ':' && colon < 0)
      colon = i;
    if (buf[i] != '\n')
      continue;
    if (buf[i - 1] != '\r')
      flags |= BARE_NEWLINE;
    if (i - start <= 1)
      break;
    if (buf[start] == ' ' || buf[start] == '\t')
      flags |= FOLDED;
    if (lines++ && colon > start) {
      int n = colon - start;
      while (n > 0 && buf[start + n - 1] == ' ') {
        flags |= SPACE_IN_NAME;
        n--;
      }
      if (named(buf + start, n, "transfer-encoding"))
        chunked = true;
      else if (named(buf + start, n, "content-length")) {
        __u32 value = 0;
        for (int j = colon + 1; j < i; j++)
          if (is_digit(buf[j]))
            value = value * 10 + (buf[j] - '0');
        if (lengths++ && value != length)
          flags |= TWO_LENGTHS;
        length = value;
      }
    }
    start = i + 1;
    colon = -1;
  }
  if (chunked && lengths)
    flags |= BOTH;
  return lines << 8 | flags;
}

char LICENSE[] SEC("license") = "GPL";
