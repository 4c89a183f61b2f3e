// Checks the number dialled in an MGCP notification against the allowed dial plan.
// packet: 02000000000102000000000208004500007f1234400040113bfec0000201c6336407a0280aa7006b00004e54465920323030322061616c6e2f314067772e6578616d706c65204d47435020312e300d0a583a20303132330d0a4f3a20442f392c442f312c442f322c442f302c442f322c442f352c442f352c442f352c442f302c442f312c442f342c442f320d0a
// returns: 1292

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const char plan[] = "0|[1-7]xxx|911|9[2-9]xxxxxx|91[2-8]xx[2-9]xxxxxx";

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts(const __u8 *p, const __u8 *end, const char *word) {
  for (; *word; p++, word++)
    if (p >= end || *p != *word)
      return 0;
  return 1;
}

// Returns the number of the alternative that matches, or 0.
static int match_plan(const char *number, int size) {
  const char *p = plan;
  for (int rule = 1;; rule++) {
    int at = 0, good = 1;
    for (; *p && *p != '|'; p++, at++) {
      char low = *p, high = *p;
      if (*p == 'x') {
        low = '0';
        high = '9';
      } else if (*p == '[') {
        low = p[1];
        high = p[3];
        p += 4;
      }
      if (at >= size || number[at] < low || number[at] > high)
        good = 0;
    }
    if (good && at == size)
      return rule;
    if (!*p++)
      return 0;
  }
}

SEC("tc")
int mgcp_digit_map(struct __sk_buff *skb) {
  if (bpf_skb_pull_data(skb, skb->len))
    return 0;
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(udp + 1) > end || udp->dest != bpf_htons(2727))
    return 0;
  __u8 *p = (__u8 *)(udp + 1);

  if (!starts(p, end, "NTFY "))
    return 0;
  while (p < end && !starts(p, end, "\nO:"))
    p++;
  char number[20];
  int size = 0;
  for (; end - p >= 3 && *p != '\r'; p++) {
    if (p[0] != 'D' || p[1] != '/' || !is_digit(p[2]))
      continue;
    if (size == sizeof(number))
      return 1;
    number[size++] = p[2];
  }
  if (!size)
    return 0;
  int rule = match_plan(number, size);
  return rule ? rule << 8 | size : 1;
}

char LICENSE[] SEC("license") = "GPL";
