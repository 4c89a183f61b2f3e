// Cuts internal headers out of a SIP request on its way out and shortens the datagram.
// packet: 0200000000010200000000020800450000b71234400040113bc6c0000201c6336407a02813c400a300004f5054494f4e53207369703a67772e6578616d706c652e6e6574205349502f322e300d0a5669613a205349502f322e302f554450207062780d0a582d496e7465726e616c2d526f7574653a207261636b342c0d0a207261636b370d0a435365713a2031204f5054494f4e530d0a557365722d4167656e743a2070627820392e310d0a436f6e74656e742d4c656e6774683a20340d0a0d0a70696e67
// returns: 10002

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const char hidden[][20] = {"x-internal-",
                                  "user-agent:", "p-charging-vector:"};

static char lower(char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; }

static bool is_hidden(const char *line, const char *end) {
  for (unsigned i = 0; i < sizeof(hidden) / sizeof(hidden[0]); i++) {
    const char *want = hidden[i], *p = line;
    while (*want && p < end && lower(*p) == *want) {
      p++;
      want++;
    }
    if (!*want)
      return true;
  }
  return false;
}

static void update_checksum(struct iphdr *ip) {
  const __u16 *words = (const __u16 *)ip;
  __u32 sum = 0;
  ip->check = 0;
  for (int i = 0; i < ip->ihl * 2; i++)
    sum += words[i];
  sum = (sum & 0xffff) + (sum >> 16);
  ip->check = ~(sum + (sum >> 16));
}

SEC("xdp")
int internal_headers(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > data_end || udp->dest != bpf_htons(5060))
    return 0;
  char *start = (char *)(udp + 1), *end = (char *)udp + bpf_ntohs(udp->len);
  if (end <= start || (void *)end > data_end)
    return 1;

  char *from = start, *to = start;
  bool dropping = false;
  int removed = 0;
  while (from < end && *from != '\r') {
    // A line that starts with a blank continues the one before it.
    if (*from != ' ' && *from != '\t') {
      dropping = is_hidden(from, end);
      removed += dropping;
    }
    char c;
    do {
      c = *from++;
      if (!dropping)
        *to++ = c;
    } while (c != '\n' && from < end);
  }
  if (!removed)
    return 2;
  while (from < end)
    *to++ = *from++;

  udp->len = bpf_htons(to - (char *)udp);
  udp->check = 0;
  ip->tot_len = bpf_htons(to - (char *)ip);
  update_checksum(ip);
  int size = to - start;
  if (bpf_xdp_adjust_tail(ctx, to - (char *)data_end))
    return 1;
  return size * 100 + removed;
}

char LICENSE[] SEC("license") = "GPL";
