// Reads the file name, mode and block size of a TFTP read request.
// packet: 0200000000010200000000020800450000481234400040113c35c0000201c63364079c400045003400000001626f6f742f696d6167652e62696e004f43544554007473697a65003000426c6b53697a65003134323800
// returns: 365582

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_FIELDS 10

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

static bool equal_nocase(const char *s, const char *lower) {
  for (; *lower; s++, lower++)
    if ((*s >= 'A' && *s <= 'Z' ? *s + 32 : *s) != *lower)
      return false;
  return !*s;
}

SEC("xdp")
int tftp_request(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = udp_payload(data, end, 69);
  if (!p || end - p < 4 || p[0] != 0 || p[1] != 1)
    return 0;
  char text[128];
  int len = end - p - 2;
  if (len > sizeof(text))
    return 1;
  __builtin_memcpy(text, p + 2, len);

  const char *field[MAX_FIELDS];
  int count = 0;
  for (int i = 0, start = 0; i < len && count < MAX_FIELDS; i++) {
    if (!text[i]) {
      field[count++] = text + start;
      start = i + 1;
    }
  }
  if (count < 2 || !equal_nocase(field[1], "octet"))
    return 2;

  __u32 block = 512;
  for (int i = 2; i + 1 < count; i += 2) {
    if (!equal_nocase(field[i], "blksize"))
      continue;
    block = 0;
    for (const char *d = field[i + 1]; *d >= '0' && *d <= '9'; d++)
      block = block * 10 + *d - '0';
  }
  return (block << 8 | __builtin_strlen(field[0])) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
