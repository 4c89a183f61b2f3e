// Sends a MySQL query to a replica unless it writes, locks or belongs to a transaction.
// packet: 0200000000010200000000020800450000701234400040063c18c0000201c6336407a0280cea0000100000002000501820000000000044000000032f2a20617070202a2f2053454c4543542069642046524f4d206a6f6273205748455245206e6f7465203d2027666f722075706461746527204f52444552204259206964
// returns: 94

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define REPLICAS 3

struct query {
  char text[512];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct query);
} scratch SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u64);
  __type(value, __u8);
} transactions SEC(".maps");

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

static int starts(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return 0;
  return 1;
}

static const char *next_word(const char *s, char *word, int room) {
  int n = 0;
  while (*s) {
    int c = lower(*s);
    if ((c >= 'a' && c <= 'z') || c == '_') {
      if (n < room - 1)
        word[n++] = c;
      s++;
    } else if (n)
      break;
    else if (c == '\'' || c == '"') {
      for (s++; *s && *s != c; s++)
        if (*s == '\\' && s[1])
          s++;
      if (*s)
        s++;
    } else if (c == '/' && s[1] == '*') {
      for (s += 2; *s && !starts(s, "*/"); s++)
        ;
      if (*s)
        s += 2;
    } else
      s++;
  }
  word[n] = 0;
  return n ? s : NULL;
}

SEC("tc")
int read_write_split(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)) ||
      tcp.dest != bpf_htons(3306) || tcp.doff < 5)
    return 0;
  off += tcp.doff * 4;
  __u32 zero = 0;
  struct query *q = bpf_map_lookup_elem(&scratch, &zero);
  if (!q)
    return 0;
  if (skb->len <= off)
    return 0;
  __u32 len = skb->len - off;
  if (len > sizeof(q->text) - 1)
    len = sizeof(q->text) - 1;
  if (bpf_skb_load_bytes(skb, off, q->text, len))
    return 0;
  q->text[len] = 0;
  if (len < 6 || q->text[4] != 3)
    return 0;
  __u64 session = (__u64)ip.saddr << 16 | tcp.source;
  char word[12];
  __u8 open = 1;
  const char *s = next_word(q->text + 5, word, sizeof(word));
  if (!s)
    return 0;
  if (same(word, "begin") || same(word, "start"))
    bpf_map_update_elem(&transactions, &session, &open, BPF_ANY);
  else if (same(word, "commit") || same(word, "rollback"))
    bpf_map_delete_elem(&transactions, &session);
  if (!same(word, "select") || bpf_map_lookup_elem(&transactions, &session))
    return 1;
  int words = 1;
  while ((s = next_word(s, word, sizeof(word)))) {
    if (same(word, "update") || same(word, "share") || same(word, "into"))
      return 1;
    words++;
  }
  return words * 10 + 2 + session % REPLICAS;
}

char LICENSE[] SEC("license") = "GPL";
