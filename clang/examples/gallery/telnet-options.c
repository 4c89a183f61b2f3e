// Separates Telnet negotiation from typed text and records the terminal in use.
// packet: 0200000000010200000000020800450000481234400040063c40c0000201c6336407a0280017102030400000004d5018200000000000fffb18fffb1ffffa1f00500018fff0fffa1800787465726dfff06c73ffff0d0a
// returns: 5273605

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { SE = 240, SB = 250, WILL, WONT, DO, DONT, IAC };
enum state { TEXT, COMMAND, OPTION, SUB, SUB_COMMAND };

struct session {
  __u8 state, verb, length, sub[20];
  __u16 columns;
  char terminal[18];
  __u64 offered;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct session);
} sessions SEC(".maps");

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

static void finish(struct session *s) {
  if (s->length == 5 && s->sub[0] == 31)
    s->columns = s->sub[1] << 8 | s->sub[2];
  if (s->length >= 2 && s->length < sizeof(s->sub) && s->sub[0] == 24) {
    __builtin_memcpy(s->terminal, s->sub + 2, s->length - 2);
    s->terminal[s->length - 2] = 0;
  }
}

static void collect(struct session *s, __u8 c) {
  if (s->length < sizeof(s->sub))
    s->sub[s->length++] = c;
}

SEC("xdp")
int telnet_options(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = tcp_data(data, data_end, 23);
  __u32 key = 0, typed = 0;
  struct session *s = bpf_map_lookup_elem(&sessions, &key);
  if (!p || !s)
    return 0;
  for (; (void *)p < data_end; p++)
    switch (s->state) {
    case COMMAND:
      s->verb = *p;
      s->length = 0;
      typed += *p == IAC;
      s->state = *p == SB ? SUB : *p >= WILL && *p <= DONT ? OPTION : TEXT;
      break;
    case OPTION:
      if (*p < 64 && s->verb == WILL)
        s->offered |= 1ULL << *p;
      s->state = TEXT;
      break;
    case SUB:
      if (*p == IAC)
        s->state = SUB_COMMAND;
      else
        collect(s, *p);
      break;
    case SUB_COMMAND:
      if (*p == SE)
        finish(s);
      else
        collect(s, *p);
      s->state = *p == SE ? TEXT : SUB;
      break;
    default:
      if (*p == IAC)
        s->state = COMMAND;
      else
        typed++;
    }
  return (s->columns & 0x7fff) << 16 | (__u8)s->terminal[0] << 8 | typed % 256;
}

char LICENSE[] SEC("license") = "GPL";
