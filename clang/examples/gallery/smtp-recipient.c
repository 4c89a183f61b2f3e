// Checks whether an SMTP recipient is in one of the local domains.
// packet: 02000000000102000000000208004500005f1234400040063c29c0000201c63364079c400019000003e8000007d050181000000000005243505420544f3a3c4a616e652e446f652b6e657773404d61696c2e4578616d706c652e4f52473e204e4f544946593d4e455645520d0a
// returns: 1062158826

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define DOMAINS 4

struct domain {
  __u32 len;
  char name[28];
};

struct domain local[DOMAINS] = {
    {11, "example.com"}, {9, "ample.org"}, {11, "example.org"}};

static int payload_offset(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return -1;
  int off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)))
    return -1;
  return off + tcp.doff * 4;
}

static bool in_domain(const char *host, __u32 len, const struct domain *d) {
  if (d->len == 0 || d->len > sizeof(d->name) || d->len > len)
    return false;
  const char *tail = host + len - d->len;
  return !__builtin_memcmp(tail, d->name, d->len) &&
         (tail == host || tail[-1] == '.');
}

SEC("tc")
int smtp_recipient(struct __sk_buff *skb) {
  char line[128];
  int off = payload_offset(skb), len = skb->len - off;
  if (off < 0 || len < 12)
    return 0;
  if (len > sizeof(line))
    len = sizeof(line);
  if (bpf_skb_load_bytes(skb, off, line, len))
    return 0;
  for (int i = 0; i < len; i++)
    if (line[i] >= 'A' && line[i] <= 'Z')
      line[i] += 'a' - 'A';
  if (__builtin_memcmp(line, "rcpt to:<", 9))
    return 0;

  char *user = line + 9;
  char *close = __builtin_memchr(user, '>', len - 9);
  char *at = close ? __builtin_memchr(user, '@', close - user) : NULL;
  if (!at)
    return 1;

  __u32 mailbox = 0;
  for (char *p = user; p < at && *p != '+'; p++)
    mailbox = mailbox * 31 + *p;
  for (int i = 0; i < DOMAINS; i++)
    if (in_domain(at + 1, close - at - 1, &local[i]))
      return (mailbox * DOMAINS + i) & 0x7fffffff;
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
