// Classifies pipelined IMAP commands and refuses oversized literals.
// packet: 0200000000010200000000020800450000721234400040063c16c0000201c6336407a028008f102030400000004d501820000000000061312073656c65637420494e424f580d0a613220415050454e4420447261667473207b31312b7d0d0a68656c6c6f2074686572650d0a613320466574636820313a3420464c4147530d0a
// returns: 2830
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_LITERAL 1000000
#define VERBS 6

static const char *const verbs[VERBS] = {"LOGIN",  "SELECT", "FETCH",
                                         "APPEND", "STORE",  "LOGOUT"};
__u64 uses[VERBS];

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static int verb_of(const char *p, const char *end) {
  while (p < end && *p++ != ' ')
    ;
  for (int v = 0; v < VERBS; v++) {
    const char *q = p, *name = verbs[v];
    while (*name && q < end && (*q & ~32) == *name)
      q++, name++;
    if (!*name && (q == end || *q == ' '))
      return v;
  }
  return -1;
}

SEC("xdp")
int imap_literal(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const char *p = tcp_data(data, data_end, 143), *end = data_end;
  if (!p)
    return 0;
  __u32 seen = 0, literals = 0;
  while (p < end) {
    const char *eol = p, *brace = NULL;
    for (; eol < end && *eol != '\r'; eol++)
      if (*eol == '{')
        brace = eol;
    if (end - eol < 2)
      break;
    int verb = verb_of(p, eol);
    if (verb >= 0) {
      uses[verb]++;
      seen |= 1 << verb;
    }
    p = eol + 2;
    if (brace && eol[-1] == '}') {
      __u32 size = 0;
      for (brace++; *brace >= '0' && *brace <= '9'; brace++) {
        size = size * 10 + *brace - '0';
        if (size > MAX_LITERAL)
          return 1;
      }
      literals += size;
      if (size > end - p)
        break;
      p += size;
    }
  }
  return (literals << 8 | seen) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
