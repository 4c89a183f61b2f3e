// Applies the words of a health agent reply to the state and weight of its backend.
// packet: 02000000000102000000000208004500004f1234400040063c39c0000201c63364072631a0280000100000002000501820000000000072656164792c20555020373525206d6178636f6e6e3a3330302023207761726d2063616368650a
// returns: 300075

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { UP, DOWN, DRAIN, MAINT, READY, KEYWORDS };

struct backend {
  __u32 health, mode, percent, connections;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __be32);
  __type(value, struct backend);
} backends SEC(".maps");

static const char keywords[KEYWORDS][6] = {"up", "down", "drain", "maint",
                                           "ready"};

static int is_digit(int c) { return c >= '0' && c <= '9'; }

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

static void apply(struct backend *b, const char *word) {
  for (int k = 0; k < KEYWORDS; k++)
    if (same(word, keywords[k])) {
      if (k <= DOWN)
        b->health = k;
      else
        b->mode = k;
      return;
    }
  int limit = starts(word, "maxconn:");
  const char *s = limit ? word + 8 : word;
  if (!is_digit(*s))
    return;
  __u32 n = 0;
  while (is_digit(*s))
    n = n * 10 + *s++ - '0';
  if (limit && !*s)
    b->connections = n;
  else if (*s == '%' && n <= 256)
    b->percent = n;
}

SEC("xdp")
int agent_check(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->doff < 5 ||
      tcp->source != bpf_htons(9777))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (p >= end)
    return 0;
  __be32 key = ip->saddr;
  struct backend b = {UP, READY, 100, 0},
                 *old = bpf_map_lookup_elem(&backends, &key);
  if (old)
    b = *old;
  char word[20];
  int n = 0;
  for (;; p++) {
    if (p == end)
      return 1;
    int last = *p == '\n' || *p == '\r' || *p == '#';
    if (last || *p == ' ' || *p == ',' || *p == '\t') {
      word[n] = 0;
      if (n)
        apply(&b, word);
      n = 0;
      if (last)
        break;
    } else if (n == sizeof(word) - 1)
      return 1;
    else
      word[n++] = lower(*p);
  }
  bpf_map_update_elem(&backends, &key, &b, BPF_ANY);
  return b.health == UP && b.mode == READY
             ? b.connections % 100000 * 1000 + b.percent
             : 2;
}

char LICENSE[] SEC("license") = "GPL";
