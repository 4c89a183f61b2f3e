// Hashes the Call-ID of a SIP message, to keep a call on one server.
// packet: 0200000000010200000000020800450000941234400040113be9c0000201c63364079c4013c400800000494e56495445207369703a626f62406578616d706c652e636f6d205349502f322e300d0a5669613a205349502f322e302f55445020612e6578616d706c652e636f6d0d0a43414c4c2d49443a2020663831643466616540612e6578616d706c652e636f6d0d0a435365713a203120494e564954450d0a0d0a
// returns: 413834589

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static __u8 *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return (__u8 *)(udp + 1);
}

static bool has_prefix(const __u8 *s, int len, const char *prefix) {
  for (int i = 0; prefix[i]; i++) {
    if (i == len)
      return false;
    __u8 c = s[i] >= 'A' && s[i] <= 'Z' ? s[i] + 32 : s[i];
    if (c != prefix[i])
      return false;
  }
  return true;
}

SEC("xdp")
int sip_call_id(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *line = udp_payload(data, end, 5060);
  if (!line)
    return 0;

  for (int number = 0; line < end; number++) {
    __u8 *eol = line;
    while (eol < end && *eol != '\n')
      eol++;
    int len = eol - line, skip = 0;
    if (has_prefix(line, len, "call-id:"))
      skip = 8;
    else if (has_prefix(line, len, "i:"))
      skip = 2;
    if (skip) {
      __u32 hash = number;
      for (int i = skip; i < len; i++)
        if (line[i] > ' ')
          hash = hash * 131 + line[i];
      return hash & 0x7fffffff;
    }
    line = eol + 1;
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
