// Holds back calls to an upstream for as long as its Retry-After header asks.
// packet: 02000000000102000000000208004500009b1234400040063bedc0000201c63364070050a02800001000000020005018200000000000485454502f312e312034323920546f6f204d616e792052657175657374730d0a446174653a205475652c203330204a756e20323032362032333a35383a313020474d540d0a52657472792d41667465723a205765642c203031204a756c20323032362030303a30333a303020474d540d0a0d0a
// returns: 290
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct response {
  char text[400];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct response);
} scratch SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, __be32);
  __type(value, __u64);
} paused_until SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return 0;
  return 1;
}

static __u64 number(const char **s) {
  __u64 n = 0;
  while (is_digit(**s))
    n = n * 10 + *(*s)++ - '0';
  if (**s == ' ' || **s == ':')
    ++*s;
  return n;
}

static __u64 http_date(const char *s) {
  static const char months[12][5] = {"Mar ", "Apr ", "May ", "Jun ",
                                     "Jul ", "Aug ", "Sep ", "Oct ",
                                     "Nov ", "Dec ", "Jan ", "Feb "};
  while (*s >= ' ' && !is_digit(*s))
    s++;
  __u64 day = number(&s);
  int month = 0;
  while (month < 12 && !starts(s, months[month]))
    month++;
  if (month == 12)
    return 0;
  s += 4;
  __u64 year = number(&s) - (month >= 10);
  __u64 time = year * 365 + year / 4 - year / 100 + year / 400 +
               (153 * month + 2) / 5 + day;
  for (int i = 0; i < 3; i++)
    time = time * (i ? 60 : 24) + number(&s);
  return time;
}

SEC("tc")
int retry_after(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)) ||
      tcp.source != bpf_htons(80) || tcp.doff < 5)
    return 0;
  off += tcp.doff * 4;
  __u32 zero = 0;
  struct response *r = bpf_map_lookup_elem(&scratch, &zero);
  if (!r)
    return 0;
  if (skb->len <= off)
    return 0;
  __u32 len = skb->len - off;
  if (len > sizeof(r->text) - 1)
    len = sizeof(r->text) - 1;
  if (bpf_skb_load_bytes(skb, off, r->text, len))
    return 0;
  r->text[len] = 0;
  if (!starts(r->text, "HTTP/1.1 429") && !starts(r->text, "HTTP/1.1 503"))
    return 0;
  __u64 sent = 0, until = 0, wait = 0;
  for (const char *s = r->text; *s;) {
    if (*s++ != '\n')
      continue;
    if (starts(s, "Date: "))
      sent = http_date(s + 6);
    else if (starts(s, "Retry-After: ")) {
      s += 13;
      if (is_digit(*s))
        wait = number(&s);
      else
        until = http_date(s);
    }
  }
  if (sent && until > sent)
    wait = until - sent;
  if (wait > 3600)
    wait = 3600;
  __u64 deadline = bpf_ktime_get_ns() + wait * 1000000000;
  bpf_map_update_elem(&paused_until, &ip.saddr, &deadline, BPF_ANY);
  return wait;
}

char LICENSE[] SEC("license") = "GPL";
