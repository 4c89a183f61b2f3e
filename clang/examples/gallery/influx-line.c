// Checks the tags of InfluxDB line protocol for order and counts the fields by type.
// packet: 0200000000010200000000020800450000781234400040113c05c0000201c63364079c401f99006400006370752c686f73743d615c20622c726567696f6e3d65752069646c653d39332e352c70726f63733d323131692c6e6f74653d22782c2079222c75703d7420313730300a6d656d2c7a3d312c613d3220757365643d356920313730300a
// returns: 69921

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum kind { FLOAT, INTEGER, TEXT, FLAG, KINDS };
__u64 fields_seen[KINDS];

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

// Returns the index of the next unescaped, unquoted separator.
static int next_separator(const char *s, int i, int len) {
  bool quoted = false;
  for (; i < len; i++) {
    if (s[i] == '\\')
      i++;
    else if (s[i] == '"')
      quoted = !quoted;
    else if (!quoted && (s[i] == ',' || s[i] == ' ' || s[i] == '\n'))
      return i;
  }
  return len;
}

static int compare_keys(const char *a, const char *b) {
  while (*a && *a != '=' && *a == *b) {
    a++;
    b++;
  }
  return (*a == '=' ? 0 : *a) - (*b == '=' ? 0 : *b);
}

static enum kind kind_of(char last) {
  return last == '"'                  ? TEXT
         : last == 'i'                ? INTEGER
         : last >= '0' && last <= '9' ? FLOAT
                                      : FLAG;
}

SEC("tc")
int influx_line(struct __sk_buff *skb) {
  char s[200];
  int len = read_datagram(skb, s, sizeof(s) - 1);
  __u32 unsorted = 0, kinds = 0;
  s[len] = 0;
  for (int i = 0; i < len; i++) {
    int previous = -1;
    for (i = next_separator(s, i, len); s[i] == ',';
         i = next_separator(s, i, len)) {
      i++;
      if (previous >= 0 && compare_keys(s + previous, s + i) >= 0)
        unsorted++;
      previous = i;
    }
    if (s[i] != ' ')
      return 1;
    do {
      i = next_separator(s, i + 1, len);
      enum kind k = kind_of(s[i - 1]);
      fields_seen[k]++;
      kinds += 1 << 4 * k;
    } while (s[i] == ',');
    while (i < len && s[i] != '\n')
      i++;
  }
  return unsorted << 16 | kinds;
}

char LICENSE[] SEC("license") = "GPL";
