// Verifies the checksum of a FIX order and computes its value in cents.
// packet: 0200000000010200000000020800450000611234400040063c27c0000201c63364079c402696000003e8000007d05018100000000000383d4649582e342e3401393d34300133353d440135353d41434d450135343d310133383d3235300134343d3130312e37350131303d31343201
// returns: 2543892

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_helpers.h>

#define SOH 1

static void *tcp_payload(void *data, void *end) {
  struct iphdr *ip = data + ETH_HLEN;
  if ((void *)(ip + 1) > end || ip->version != 4 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end)
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

// Reads a decimal number, scaled by a hundred.
static __u64 hundredths(const __u8 *s, const __u8 *stop) {
  __u64 value = 0;
  for (; s < stop && *s != '.'; s++)
    value = value * 10 + (*s - '0');
  for (int i = 1; i <= 2; i++)
    value = value * 10 + (s + i < stop ? s[i] - '0' : 0);
  return value;
}

SEC("xdp")
int fix_order(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *msg = tcp_payload(data, end);
  if (!msg)
    return 0;

  __u64 quantity = 0, price = 0;
  for (__u8 *p = msg; p < end; p++) {
    __u8 *field = p;
    __u32 tag = 0;
    while (p < end && *p != '=')
      tag = tag * 10 + (*p++ - '0');
    if (p == end)
      break;
    __u8 *value = ++p;
    while (p < end && *p != SOH)
      p++;
    if (tag == 38) {
      quantity = hundredths(value, p) / 100;
    } else if (tag == 44) {
      price = hundredths(value, p);
    } else if (tag == 10) {
      __u8 sum = 0;
      for (__u8 *q = msg; q < field; q++)
        sum += *q;
      if (sum != hundredths(value, p) / 100)
        return 2;
      return (quantity * price + sum) & 0x7fffffff;
    }
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
