// Masks access tokens with well-known prefixes in outgoing log text.
// packet: 02000000000102000000000208004500006a1234400040113c13c0000201c63364079c400202005600006465706c6f7920746f6b656e3d746f6b5f613142326333443465354636673748382073686f72743d746f6b5f6162206b6579204b45592d30313233343536373839414243444546474820646f6e65
// returns: 6659

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct pattern {
  char prefix[8];
  __u8 prefix_len, min_body;
};

static const struct pattern patterns[] = {
    {"tok_", 4, 16}, {"KEY-", 4, 16}, {"secret_", 7, 24}};
#define PATTERNS (sizeof(patterns) / sizeof(patterns[0]))
__u64 found[PATTERNS];

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static bool is_alnum(__u8 c) {
  return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

SEC("tc")
int secret_scanner(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u8 *text = udp_data(data, data_end, 514);
  if (!text)
    return 0;
  int len = (__u8 *)data_end - text, masked = 0, kinds = 0;
  for (int i = 0; i < len; i++) {
    if (i && is_alnum(text[i - 1]))
      continue;
    for (int k = 0; k < PATTERNS; k++) {
      const struct pattern *p = &patterns[k];
      int body = i + p->prefix_len, stop = body;
      if (body > len || __builtin_memcmp(text + i, p->prefix, p->prefix_len))
        continue;
      while (stop < len && is_alnum(text[stop]))
        stop++;
      if (stop - body < p->min_body)
        continue;
      __builtin_memset(text + body, '*', stop - body - 4);
      masked += stop - body - 4;
      kinds |= 1 << k;
      found[k]++;
      i = stop;
      break;
    }
  }
  if (masked)
    ((struct udphdr *)text - 1)->check = 0;
  return masked << 8 | kinds;
}

char LICENSE[] SEC("license") = "GPL";
