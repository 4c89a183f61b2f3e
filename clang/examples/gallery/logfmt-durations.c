// Finds slow requests in logfmt lines by parsing durations such as 1m30.5s.
// packet: 0200000000010200000000020800450000681234400040113c15c0000201c63364079c401432005400006c6576656c3d696e666f206d73673d22746f6f6b3d3968207265616c6c792220706174683d2f7820746f6f6b3d316d33302e3235730a6c6576656c3d7761726e20746f6f6b3d3235306d730a
// returns: 23168001
// flags: -mllvm -bpf-runtime-checks
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct unit {
  char name[3];
  __u32 microseconds;
};

static const struct unit units[] = {{"us", 1},
                                    {"ms", 1000},
                                    {"s", 1000000},
                                    {"m", 60000000},
                                    {"h", 3600000000}};
__u64 slow_after = 1000000;

// Returns the number of payload bytes copied, or 0.
static __u32 read_datagram(struct __sk_buff *skb, void *to, __u32 room) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) < 0 ||
      ip.protocol != IPPROTO_UDP)
    return 0;
  __u32 at = ETH_HLEN + 4 * ip.ihl + sizeof(struct udphdr);
  if (skb->len <= at)
    return 0;
  __u32 n = skb->len - at;
  if (n > room)
    n = room;
  return bpf_skb_load_bytes(skb, at, to, n) < 0 ? 0 : n;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static __u64 duration(const char *s) {
  __u64 total = 0;
  while (is_digit(*s)) {
    __u64 value = 0, scale = 1;
    int u;
    while (is_digit(*s))
      value = value * 10 + (*s++ - '0');
    if (*s == '.')
      for (s++; is_digit(*s); s++)
        if (scale < 1000000) {
          value = value * 10 + (*s - '0');
          scale *= 10;
        }
    for (u = 0; u < 5; u++)
      if (s[0] == units[u].name[0] &&
          (!units[u].name[1] || s[1] == units[u].name[1]))
        break;
    if (u == 5)
      return 0;
    s += __builtin_strlen(units[u].name);
    total += value * units[u].microseconds / scale;
  }
  return total;
}

SEC("tc")
int logfmt_durations(struct __sk_buff *skb) {
  char text[192] = {};
  if (!read_datagram(skb, text, sizeof(text) - 1))
    return 0;
  __u64 total = 0;
  __u32 slow = 0;
  bool quoted = false;
  const char *key = text;
  for (const char *c = text; *c; c++) {
    if (quoted && *c == '\\' && c[1])
      c++;
    else if (*c == '"')
      quoted = !quoted;
    else if (quoted)
      continue;
    else if (*c == ' ' || *c == '\n')
      key = c + 1;
    else if (*c == '=' && c - key == 4 && !__builtin_memcmp(key, "took", 4)) {
      __u64 took = duration(c + 1);
      total += took;
      slow += took > slow_after;
    }
  }
  return (total / 1000 << 8 | slow) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
