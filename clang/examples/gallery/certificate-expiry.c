// Finds the certificate in a TLS 1.2 server flight and records the day on which it expires.
// packet: 0200000000010200000000020800450000ef1234400040063b99c0000201c633640701bba028102030400000004d501820000c16000016030300c2020000260303000000000000000000000000000000000000000000000000000000000000000000c02b000b00009400009100008e30818b3072a00302010202050123456789300a06082a8648ce3d040302301d311b301906035504030c124578616d706c652049737375696e672043413020170d3235303131353030303030305a180f32303236303231343233353935395a30173115301306035504030c0c73686f702e6578616d706c65300a06082a8648ce3d0403020309000000000000000000
// returns: 20498395

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { SEQUENCE = 0x30, VERSION = 0xa0, UTC_TIME = 0x17, LONG_TIME = 0x18 };

struct element {
  __u32 body, end;
  __u8 tag;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __be32);
  __type(value, __u32);
} expiry_days SEC(".maps");

static bool element_at(struct __sk_buff *skb, __u32 offset, struct element *e) {
  __u8 head[4];
  if (bpf_skb_load_bytes(skb, offset, head, sizeof(head)))
    return false;
  __u32 size = head[1], extra = 0;
  if (size >= 0x80) {
    extra = size - 0x80;
    if (extra < 1 || extra > 2)
      return false;
    size = extra == 1 ? head[2] : head[2] << 8 | head[3];
  }
  *e = (struct element){offset + 2 + extra, offset + 2 + extra + size, head[0]};
  return true;
}

// Returns days since 1970, or -1.
static int read_day(struct __sk_buff *skb, const struct element *e) {
  static const __u8 lengths[] = {31, 28, 31, 30, 31, 30,
                                 31, 31, 30, 31, 30, 31};
  char text[8];
  int pairs[4], count = e->tag == LONG_TIME ? 4 : 3;
  if ((e->tag != UTC_TIME && e->tag != LONG_TIME) ||
      bpf_skb_load_bytes(skb, e->body, text, count * 2))
    return -1;
  for (int i = 0; i < count; i++) {
    unsigned tens = text[2 * i] - '0', ones = text[2 * i + 1] - '0';
    if (tens > 9 || ones > 9)
      return -1;
    pairs[i] = tens * 10 + ones;
  }
  unsigned year = count == 4 ? pairs[0] * 100 + pairs[1]
                             : pairs[0] + (pairs[0] < 50 ? 2000 : 1900);
  int month = pairs[count - 2], days = pairs[count - 1] - 1;
  if (year < 1970 || month < 1 || month > 12 || days < 0)
    return -1;
  for (int m = 1; m < month; m++)
    days += lengths[m - 1];
  unsigned last = year - (month <= 2);
  return days + (year - 1970) * 365 + last / 4 - last / 100 + last / 400 - 477;
}

SEC("tc")
int certificate_expiry(struct __sk_buff *skb) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  struct tcphdr tcp;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) || tcp.doff < 5 ||
      tcp.source != bpf_htons(443))
    return 0;
  offset += tcp.doff * 4;
  if (offset >= skb->len)
    return 0;
  __u8 head[5];
  if (bpf_skb_load_bytes(skb, offset, head, 5) || head[0] != 22)
    return 0;
  for (offset += 5;; offset += 4 + (head[1] << 16 | head[2] << 8 | head[3])) {
    if (bpf_skb_load_bytes(skb, offset, head, 4))
      return 0;
    if (head[0] == 11)
      break;
  }

  struct element e = {.body = offset + 10};
  for (int depth = 0; depth < 2; depth++)
    if (!element_at(skb, e.body, &e) || e.tag != SEQUENCE)
      return 1;
  if (!element_at(skb, e.body, &e))
    return 1;
  // Pass the version, the serial number, the algorithm and the issuer.
  for (int skip = e.tag == VERSION ? 4 : 3; skip; skip--)
    if (!element_at(skb, e.end, &e))
      return 1;
  if (e.tag != SEQUENCE || !element_at(skb, e.body, &e))
    return 1;
  int first = read_day(skb, &e);
  if (first < 0 || !element_at(skb, e.end, &e))
    return 1;
  int last = read_day(skb, &e);
  if (last < first)
    return 1;
  bpf_map_update_elem(&expiry_days, &ip.saddr, &last, BPF_ANY);
  return last % 100000 * 1000 + (last - first) % 1000;
}

char LICENSE[] SEC("license") = "GPL";
