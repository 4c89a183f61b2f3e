// Checks an NMEA sentence and reads the satellites and altitude of its fix.
// packet: 02000000000102000000000208004500005f1234400040113c1ec0000201c63364079c40277e004b00002447504747412c3130313530302c353133302e3132302c4e2c30303030372e3435302c572c312c30392c302e382c2d31322e352c4d2c34372e302c4d2c2c2a34450d0a
// returns: 8999875

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_SENTENCE 82
#define MAX_FIELDS 20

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

static int tenths(const char *s) {
  int sign = 1, value = 0;
  if (*s == '-') {
    sign = -1;
    s++;
  }
  for (; *s >= '0' && *s <= '9' && value < 100000; s++)
    value = value * 10 + *s - '0';
  return sign * (value * 10 + (*s == '.' && s[1] ? s[1] - '0' : 0));
}

SEC("xdp")
int nmea_position(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = udp_payload(data, end, 10110);
  if (!p || p == end || *p++ != '$')
    return 0;

  char text[MAX_SENTENCE + 1];
  __u8 start[MAX_FIELDS] = {0}, sum = 0;
  int n = 0, fields = 1;
  for (; p < end && *p != '*'; p++) {
    if (n == MAX_SENTENCE)
      return 1;
    sum ^= *p;
    text[n++] = *p == ',' ? 0 : *p;
    if (*p == ',' && fields < MAX_FIELDS)
      start[fields++] = n;
  }
  text[n] = 0;

  static const char hex[] = "0123456789ABCDEF";
  if (end - p < 3 || p[1] != hex[sum >> 4] || p[2] != hex[sum & 15])
    return 2;
  if (fields < 10 || __builtin_strcmp(text, "GPGGA"))
    return 3;
  return (tenths(text + start[7]) * 100000u + tenths(text + start[9])) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
