// Records the keys typed in a VNC session and refuses long clipboard transfers.
// packet: 02000000000102000000000208004500007d1234400040063c0bc0000201c6336407a028170c10203040000000015018200000000000020000020000000000000010050100100020040100000000006c04010000000000730401000000000020040100000000002d0401000000000078040100000000ff08040100000000006c0600000000000003616263
// returns: 2565

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_CLIPBOARD 256

struct typed {
  __u32 size;
  char text[60];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} keys SEC(".maps");

// Returns where the payload starts, or 0 if the packet is for someone else.
static __u32 payload_offset(struct __sk_buff *skb, __u16 port) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) ||
      tcp.dest != bpf_htons(port))
    return 0;
  return tcp.doff < 5 ? 0 : offset + tcp.doff * 4;
}

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

SEC("tc")
int vnc_input_audit(struct __sk_buff *skb) {
  __u32 at = payload_offset(skb, 5900), messages = 0;
  if (!at)
    return 0;
  struct typed line = {};
  while (at < skb->len) {
    __u8 head[8] = {};
    __u32 left = skb->len - at, size;
    if (bpf_skb_load_bytes(skb, at, head, left < 8 ? left : 8))
      return 1;
    switch (head[0]) {
    case 0:
      size = 20;
      break;
    case 2:
      size = 4 + 4 * be16(head + 2);
      break;
    case 3:
      size = 10;
      break;
    case 4:
      size = 8;
      break;
    case 5:
      size = 6;
      break;
    case 6:
      if (be32(head + 4) > MAX_CLIPBOARD)
        return 1;
      size = 8 + be32(head + 4);
      break;
    default:
      return 1;
    }
    if (size > left)
      break;
    if (head[0] == 4 && head[1]) {
      __u32 key = be32(head + 4);
      if (key == 0xff08 && line.size)
        line.size--;
      else if (key >= ' ' && key <= '~' && line.size < sizeof(line.text))
        line.text[line.size++] = key;
    }
    at += size;
    messages++;
  }
  if (line.size)
    bpf_ringbuf_output(&keys, &line, sizeof(line.size) + line.size, 0);
  return messages << 8 | line.size;
}

char LICENSE[] SEC("license") = "GPL";
