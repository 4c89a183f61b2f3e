// Validates the length and check digits of the bank account in a payment message.
// packet: 0200000000010200000000020800450000421234400040113c3bc0000201c63364079c40238c002e00004742383220574553542031323334203536393820373635342033323b4555523b3132302e3530
// returns: 1046

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_IBAN 34

static const struct {
  char code[2];
  __u8 length;
} countries[] = {{{'B', 'E'}, 16}, {{'C', 'H'}, 21}, {{'D', 'E'}, 22},
                 {{'F', 'R'}, 27}, {{'G', 'B'}, 22}, {{'N', 'L'}, 18}};

#define COUNTRIES (sizeof(countries) / sizeof(countries[0]))

__u64 payments[COUNTRIES];

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

SEC("tc")
int iban_check(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  char *p = udp_payload(data, data_end, 9100);
  if (!p)
    return 0;
  char iban[MAX_IBAN];
  int len = 0;
  for (; (void *)p < data_end && *p != ';'; p++) {
    if (*p == ' ')
      continue;
    if (len == MAX_IBAN)
      return 1;
    iban[len++] = *p;
  }
  if (len < 5)
    return 1;

  int country = 0;
  while (country < COUNTRIES &&
         __builtin_memcmp(countries[country].code, iban, 2))
    country++;
  if (country == COUNTRIES || countries[country].length != len)
    return 2;

  // The first four characters count as if they came last.
  __u32 remainder = 0;
  for (int i = 0; i < len; i++) {
    char c = iban[(i + 4) % len];
    if (c >= '0' && c <= '9')
      remainder = (remainder * 10 + c - '0') % 97;
    else if (c >= 'A' && c <= 'Z')
      remainder = (remainder * 100 + c - 'A' + 10) % 97;
    else
      return 3;
  }
  if (remainder != 1)
    return 4;
  payments[country]++;
  return country << 8 | len;
}

char LICENSE[] SEC("license") = "GPL";
