// Limits the amount that one card may spend, from the fields of ISO 8583 requests.
// packet: 02000000000102000000000208004500006a1234400040063c1ec0000201c6336407a028218700001000000020005018200000000000004030323030722000000000000031363430303030303132333435363738393930303030303030303030303030313235353031323331303731383030303034323137
// returns: 16767

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define DAILY_LIMIT 500000

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u64);
  __type(value, __u64);
} spent SEC(".maps");

// A negative width is the number of digits in the field's own length.
static const signed char widths[15] = {0, 0, -2, 6, 12, 12, 12, 10,
                                       8, 8, 8,  6, 6,  4,  4};

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return 0;
  return 1;
}

static int decimal(const char *s, int digits, __u64 *out) {
  *out = 0;
  for (int i = 0; i < digits; i++) {
    if (!is_digit(s[i]))
      return 0;
    *out = *out * 10 + (s[i] - '0');
  }
  return 1;
}

SEC("tc")
int iso8583_velocity(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)) ||
      tcp.dest != bpf_htons(8583) || tcp.doff < 5)
    return 0;
  off += tcp.doff * 4;
  char text[200];
  if (skb->len <= off)
    return 0;
  __u32 len = skb->len - off;
  if (len > sizeof(text) - 1)
    len = sizeof(text) - 1;
  if (bpf_skb_load_bytes(skb, off, text, len))
    return 0;
  text[len] = 0;
  if (len < 14 || !starts(text + 2, "0200"))
    return 0;
  const __u8 *bitmap = (__u8 *)text + 6;
  __u32 at = bitmap[0] & 0x80 ? 22 : 14;
  __u64 values[15] = {};
  for (int field = 2; field < 15; field++) {
    if (!(bitmap[(field - 1) / 8] & 0x80 >> (field - 1) % 8))
      continue;
    int width = widths[field];
    if (width < 0) {
      __u64 size;
      if (at - width > len || !decimal(text + at, -width, &size) || size > 19)
        return 1;
      at -= width;
      width = size;
    }
    if (at + width > len || !decimal(text + at, width, &values[field]))
      return 1;
    at += width;
  }
  __u64 *before = bpf_map_lookup_elem(&spent, &values[2]);
  __u64 total = values[4] + (before ? *before : 0);
  if (total > DAILY_LIMIT)
    return 1;
  bpf_map_update_elem(&spent, &values[2], &total, BPF_ANY);
  return total + values[11];
}

char LICENSE[] SEC("license") = "GPL";
