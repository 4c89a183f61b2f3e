// Splits a multipart upload at its boundary and measures the largest part.
// packet: 0200000000010200000000020800450000ac1234400040063bdcc0000201c6336407a0280050102030400000004d5018200000000000436f6e74656e742d547970653a206d756c7469706172742f666f726d2d646174613b20626f756e646172793d58795a31320d0a0d0a2d2d58795a31320d0a413a20620d0a0d0a68656c6c6f0d0a2d2d58795a31320d0a413a20630d0a0d0a2d2d58795a206e6f74207965742c207374696c6c20646174610d0a2d2d58795a31322d2d0d0a
// returns: 6402
// from: 6.12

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

static int search(const char *text, int from, int len, const char *word,
                  int n) {
  for (int i = from; i + n <= len; i++) {
    int j = 0;
    while (j < n && text[i + j] == word[j])
      j++;
    if (j == n)
      return i;
  }
  return -1;
}

SEC("tc")
int multipart_parts(struct __sk_buff *skb) {
  char text[176], mark[36] = "\r\n--";
  int len = read_segment(skb, text, sizeof(text)), n = 4;
  int at = search(text, 0, len, "boundary=", 9);
  if (at < 0)
    return 0;
  for (at += 9; at < len && text[at] != '\r' && text[at] != ';'; at++) {
    if (n == sizeof(mark))
      return 1;
    if (text[at] != '"')
      mark[n++] = text[at];
  }
  int parts = 0, largest = 0;
  at = search(text, at, len, mark, n);
  while (at >= 0) {
    at += n;
    if (at + 2 <= len && text[at] == '-' && text[at + 1] == '-')
      return largest << 8 | parts;
    int body = search(text, at, len, "\r\n\r\n", 4);
    if (body < 0)
      break;
    body += 4;
    at = search(text, body, len, mark, n);
    if (at - body > largest)
      largest = at - body;
    parts++;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
