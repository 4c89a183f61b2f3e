// Counts HTTP/2 stream resets and reads the settings in a segment.
// packet: 0200000000010200000000020800450000561234400040063c32c0000201c63364079c401f90000003e8000007d0501810000000000000000c04000000000000030000006400040000ffff00000301050000000182868400000403000000000100000008
// returns: 93350868

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { HEADERS = 1, RST_STREAM = 3, SETTINGS = 4 };

struct summary {
  __u32 setting[7];
  __u32 opened, reset;
};

static int payload_offset(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return -1;
  int off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)))
    return -1;
  return off + tcp.doff * 4;
}

SEC("tc")
int http2_frames(struct __sk_buff *skb) {
  int start = payload_offset(skb);
  if (start < 0)
    return 0;

  struct summary s = {};
  __u8 head[9];
  __u32 off = start;
  while (!bpf_skb_load_bytes(skb, off, head, sizeof(head))) {
    __u32 len = head[0] << 16 | head[1] << 8 | head[2];
    off += sizeof(head);
    if (head[3] == HEADERS) {
      s.opened++;
    } else if (head[3] == RST_STREAM) {
      s.reset++;
    } else if (head[3] == SETTINGS) {
      for (__u32 i = 0; i + 6 <= len; i += 6) {
        struct __attribute__((packed)) {
          __be16 id;
          __be32 value;
        } entry;
        if (bpf_skb_load_bytes(skb, off + i, &entry, sizeof(entry)))
          return 1;
        if (bpf_ntohs(entry.id) < 7)
          s.setting[bpf_ntohs(entry.id)] = bpf_ntohl(entry.value);
      }
    }
    off += len;
  }

  __u32 digest = s.opened * 16 + s.reset;
  for (int i = 1; i < 7; i++)
    digest = digest * 13 + s.setting[i];
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
