// Estimates how many objects a GraphQL query can fetch and rejects those that are too deep or too costly.
// packet: 0200000000010200000000020800450000a11234400040063be7c0000201c6336407a0280fa0102030400000004d5018200005a500007175657279207b202320726563656e740a2073686f70286e616d653a2022617b622229207b206f72646572732866697273743a20323029207b206964206974656d73286c6173743a20352c20736f72743a2041534329207b20736b75207072696365207d207d206f776e6572207b206e616d65207d207d207d
// returns: 247

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_DEPTH 10
#define MAX_COST 50000

enum mode { CODE, STRING, ESCAPE, COMMENT };

struct estimate {
  struct xdp_md *ctx;
  __u32 offset;
  enum mode mode;
  __u32 depth, page, number, cost;
  __u32 fanout[MAX_DEPTH];
  __u64 word;
  bool in_arguments, paging, rejected;
};

static void end_word(struct estimate *e, char c) {
  if (c == ':')
    e->paging = e->word == 0x6669727374 || e->word == 0x6c617374; // first, last
  else if (e->paging && e->number)
    e->page = e->number;
  else if (e->word && !e->in_arguments && e->depth)
    e->cost += e->fanout[e->depth];
  e->word = e->number = 0;
}

static long step(__u32 index, void *context) {
  struct estimate *e = context;
  char c;
  if (bpf_xdp_load_bytes(e->ctx, e->offset + index, &c, 1))
    return 1;
  switch (e->mode) {
  case STRING:
    e->mode = c == '"' ? CODE : c == '\\' ? ESCAPE : STRING;
    return 0;
  case ESCAPE:
    e->mode = STRING;
    return 0;
  case COMMENT:
    if (c == '\n')
      e->mode = CODE;
    return 0;
  case CODE:
    break;
  }
  if (c >= '0' && c <= '9' && !e->word) {
    if (e->number <= MAX_COST)
      e->number = e->number * 10 + c - '0';
    return 0;
  }
  if (((c | 32) >= 'a' && (c | 32) <= 'z') || (c >= '0' && c <= '9') ||
      c == '_') {
    e->word = e->word << 8 | c;
    return 0;
  }
  end_word(e, c);
  if (c == '"' || c == '#') {
    e->mode = c == '"' ? STRING : COMMENT;
  } else if (c == '(' || c == ')') {
    e->in_arguments = c == '(';
    e->paging = false;
  } else if (c == '{' && !e->in_arguments) {
    __u64 objects = (__u64)e->fanout[e->depth] * e->page;
    if (e->depth + 1 == MAX_DEPTH || objects > MAX_COST)
      e->rejected = true;
    else
      e->fanout[++e->depth] = objects;
    e->page = 1;
  } else if (c == '}' && !e->in_arguments && e->depth) {
    e->depth--;
  }
  e->rejected |= e->cost > MAX_COST;
  return e->rejected;
}

SEC("xdp")
int graphql_cost(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->dest != bpf_htons(4000))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  struct estimate e = {
      .ctx = ctx, .offset = payload - data, .page = 1, .fanout = {1}};
  bpf_loop(data_end - payload, step, &e, 0);
  if (e.rejected)
    return 1;
  return e.depth ? 2 : 3 + e.cost;
}

char LICENSE[] SEC("license") = "GPL";
