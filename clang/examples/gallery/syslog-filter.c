// Reads the priority, tag and process ID of a syslog message.
// packet: 0200000000010200000000020800450000521234400040113c2bc0000201c63364079c400202003e00003c33383e4f63742031312032323a31343a3135206761746577617920737368645b343732315d3a2073657373696f6e206f70656e6564
// returns: 679647127

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u8 threshold[24] = {[4] = 6, [10] = 6};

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

static int read_number(const __u8 *s, int len, int *pos) {
  int value = 0;
  for (int digits = 0;
       digits < 7 && *pos < len && s[*pos] >= '0' && s[*pos] <= '9'; digits++)
    value = value * 10 + s[(*pos)++] - '0';
  return value;
}

SEC("xdp")
int syslog_filter(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *s = udp_payload(data, end, 514);
  if (!s || s == end || s[0] != '<')
    return 0;

  int len = end - s, pos = 1;
  int priority = read_number(s, len, &pos);
  if (priority > 191 || pos == len || s[pos] != '>')
    return 1;
  if (priority % 8 > threshold[priority / 8])
    return 2;

  // The timestamp has a fixed width, and the host name follows it.
  for (pos += 17; pos < len && s[pos] != ' '; pos++)
    ;
  __u32 tag = 0, pid = 0;
  for (pos++; pos < len && s[pos] != '[' && s[pos] != ':'; pos++)
    tag = tag * 31 + s[pos];
  if (pos < len && s[pos] == '[') {
    pos++;
    pid = read_number(s, len, &pos);
  }
  return (tag * 192 + priority + pid) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
