// Reads the level field of a MessagePack log record, skipping nested values.
// packet: 02000000000102000000000208004500004b1234400040063c3dc0000201c6336407a0285ea0102030400000004d501820000000000083a47461677392a377656281a161cd0102a36d7367d90568656c6c6fa56c6576656c2a
// returns: 8746

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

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

// Returns the offset after the value at pos, or -1.
static int skip(const __u8 *buf, int pos, int len) {
  for (int values = 1; values > 0; values--) {
    if (pos >= len)
      return -1;
    __u8 tag = buf[pos++];
    if (tag < 0x80 || tag >= 0xe0)
      continue;
    if (tag < 0x90)
      values += 2 * (tag & 15);
    else if (tag < 0xa0)
      values += tag & 15;
    else if (tag < 0xc0)
      pos += tag & 31;
    else if (tag >= 0xcc && tag <= 0xd3)
      pos += 1 << (tag & 3);
    else if (tag == 0xca || tag == 0xcb)
      pos += tag == 0xca ? 4 : 8;
    else if ((tag == 0xd9 || tag == 0xc4) && pos < len)
      pos += 1 + buf[pos];
    else if (tag > 0xc3)
      return -1;
  }
  return pos <= len ? pos : -1;
}

__u64 by_level[128];

SEC("tc")
int msgpack_lookup(struct __sk_buff *skb) {
  __u8 buf[192];
  int len = read_segment(skb, buf, sizeof(buf));
  if (!len || buf[0] >> 4 != 8)
    return 0;
  int pos = 1;
  for (int pair = 0; pair < (buf[0] & 15); pair++) {
    int value = skip(buf, pos, len);
    if (value < 0 || value == len)
      return 1;
    if (value - pos == 6 && !__builtin_memcmp(buf + pos, "\xa5level", 6)) {
      if (buf[value] >= 128)
        return 2;
      by_level[buf[value]]++;
      return value << 8 | buf[value];
    }
    pos = skip(buf, value, len);
    if (pos < 0)
      return 1;
  }
  return 3;
}

char LICENSE[] SEC("license") = "GPL";
