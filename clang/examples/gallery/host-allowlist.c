// Lets an HTTP request out only if its Host is in or under an allowed domain.
// packet: 0200000000010200000000020800450000691234400040063c1fc0000201c6336407a0280050102030400000004d5018200000000000474554202f20485454502f312e310d0a4163636570743a202a2f2a0d0a486f73743a204d6972726f722e45552e4578616d706c652e6f72673a383038300d0a0d0a
// returns: 202093

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define DOMAINS 8

char allowed[DOMAINS][32] = {"example.com", "ample.org", "example.org"};

static int under(const char *host, int len, const char *domain, int room) {
  int n = 0;
  while (n < room && domain[n])
    n++;
  if (n == 0 || n > len || __builtin_memcmp(host + len - n, domain, n))
    return 0;
  return n == len || host[len - n - 1] == '.';
}

SEC("tc")
int host_allowlist(struct __sk_buff *skb) {
  if (bpf_skb_pull_data(skb, skb->len))
    return 0;
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end)
    return 0;
  const char *p = (char *)tcp + tcp->doff * 4, *end = data_end;
  while (p + 7 <= end && __builtin_memcmp(p, "\nHost: ", 7))
    p++;
  if (p + 7 > end)
    return 1;

  char host[64];
  int len = 0;
  for (p += 7; p < end && *p != '\r' && *p != ':'; p++) {
    if (len == sizeof(host))
      return 2;
    host[len++] = *p >= 'A' && *p <= 'Z' ? *p + 32 : *p;
  }
  for (int i = 0; i < DOMAINS; i++)
    if (under(host, len, allowed[i], sizeof(allowed[i])))
      return (i + 1) << 16 | len << 8 | (__u8)host[0];
  return 3;
}

char LICENSE[] SEC("license") = "GPL";
