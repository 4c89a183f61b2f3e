// Follows the state of TCP connections with a transition table.
// packet: 0200000000010200000000020800450000281234400040063c60c0000201c63364079c400016000003e8000007d05002100000000000
// returns: 271990940

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum state { CLOSED, SYN_SENT, SYN_ACKED, OPEN, CLOSING, STATES };
enum input { SYN, SYN_ACK, ACK, FIN, RST, INPUTS };

static const __u8 next_state[STATES][INPUTS] = {
    [CLOSED] = {SYN_SENT, CLOSED, CLOSED, CLOSED, CLOSED},
    [SYN_SENT] = {SYN_SENT, SYN_ACKED, SYN_SENT, CLOSED, CLOSED},
    [SYN_ACKED] = {SYN_ACKED, SYN_ACKED, OPEN, CLOSING, CLOSED},
    [OPEN] = {OPEN, OPEN, OPEN, CLOSING, CLOSED},
    [CLOSING] = {SYN_SENT, CLOSING, CLOSING, CLOSED, CLOSED},
};

struct flow {
  __u32 address[2];
  __u16 port[2];
};

struct connection {
  __u32 state;
  __u32 bytes[2];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct flow);
  __type(value, struct connection);
} connections SEC(".maps");

SEC("tc")
int conntrack(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if (ip->protocol != IPPROTO_TCP || (void *)(tcp + 1) > end)
    return 0;

  // Both directions share one key.
  int dir = ip->saddr > ip->daddr;
  struct flow flow;
  flow.address[dir] = ip->saddr;
  flow.address[!dir] = ip->daddr;
  flow.port[dir] = tcp->source;
  flow.port[!dir] = tcp->dest;

  struct connection fresh = {}, *c = bpf_map_lookup_elem(&connections, &flow);
  if (!c)
    c = &fresh;
  if (c->state >= STATES)
    return 1;
  enum input input = tcp->rst    ? RST
                     : tcp->fin  ? FIN
                     : !tcp->syn ? ACK
                     : tcp->ack  ? SYN_ACK
                                 : SYN;
  c->state = next_state[c->state][input];
  c->bytes[dir] += skb->len;
  __u32 result = c->state << 28 | (c->bytes[dir] << 16 ^ flow.port[0]);
  if (c->state == CLOSED)
    bpf_map_delete_elem(&connections, &flow);
  else if (c == &fresh)
    bpf_map_update_elem(&connections, &flow, &fresh, BPF_ANY);
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
