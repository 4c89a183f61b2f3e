// Formats the socket address of a connect call as a line of text.
// packet: 02000000000102000000000288b5020020fbcb00712d0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 171404936

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { FAMILY_UNIX = 1, FAMILY_INET = 2, FAMILY_INET6 = 10 };

struct address {
  __u16 family;
  union {
    struct {
      __be16 port;
      __u8 bytes[4];
    } v4;
    struct {
      __be16 port, flow[2], words[8];
    } v6;
    char path[108];
  };
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} lines SEC(".maps");

static char *put_number(char *out, __u16 value, unsigned base) {
  char digits[5];
  int n = 0;
  do {
    digits[n++] = "0123456789abcdef"[value % base];
    value /= base;
  } while (value);
  while (n)
    *out++ = digits[--n];
  return out;
}

SEC("tc")
int connect_log(struct __sk_buff *skb) {
  struct address a;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &a, sizeof(a)))
    return 0;

  // A full path and its newline are the longest line.
  char line[sizeof(a.path) + 1], *p = line;
  switch (a.family) {
  case FAMILY_INET:
    for (int i = 0; i < 4; i++) {
      p = put_number(p, a.v4.bytes[i], 10);
      *p++ = i < 3 ? '.' : ':';
    }
    p = put_number(p, bpf_ntohs(a.v4.port), 10);
    break;
  case FAMILY_INET6:
    *p++ = '[';
    for (int i = 0; i < 8; i++) {
      p = put_number(p, bpf_ntohs(a.v6.words[i]), 16);
      *p++ = i < 7 ? ':' : ']';
    }
    *p++ = ':';
    p = put_number(p, bpf_ntohs(a.v6.port), 10);
    break;
  case FAMILY_UNIX:
    for (unsigned i = 0; i < sizeof(a.path) && a.path[i]; i++)
      *p++ = a.path[i];
    break;
  default:
    return 1;
  }
  *p++ = '\n';
  bpf_ringbuf_output(&lines, line, p - line, 0);
  __u32 result = 0;
  for (char *q = line; q < p; q++)
    result = result * 31 + *q;
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
