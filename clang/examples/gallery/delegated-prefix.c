// Binds the prefixes delegated in a DHCPv6 reply to the client's identifier.
// packet: 02000000000102000000000286dd600000000055114020010db800000000000000000000000120010db80001000000000000000000070223022200553134071234560001000a000300010200000000010002000a0003000102000000000200190029000000010000070800000b40001a001900000e1000001c203820010db8aa0000000000000000000000
// returns: 471873546

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ipv6.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define REPLY 7

enum { CLIENT_ID = 1, IA_PD = 25, IA_PREFIX = 26 };

struct option {
  __be16 code, length;
  __u8 value[];
};

struct ia_prefix {
  __be32 preferred, valid;
  __u8 length, prefix[16];
} __attribute__((packed));

struct binding {
  __u32 lifetime;
  __u8 length, id_length, id[26];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct in6_addr);
  __type(value, struct binding);
} bindings SEC(".maps");

static struct option *find_option(void *pos, void *end, __u16 code) {
  while (pos + sizeof(struct option) <= end) {
    struct option *o = pos;
    pos = o->value + bpf_ntohs(o->length);
    if (pos > end)
      break;
    if (o->code == bpf_htons(code))
      return o;
  }
  return NULL;
}

SEC("xdp")
int delegated_prefix(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct ipv6hdr *ip = (void *)(eth + 1);
  struct udphdr *udp = (void *)(ip + 1);
  __u8 *message = (void *)(udp + 1);
  if ((void *)(message + 4) > data_end ||
      eth->h_proto != bpf_htons(ETH_P_IPV6) || ip->nexthdr != IPPROTO_UDP ||
      udp->dest != bpf_htons(546) || message[0] != REPLY)
    return 0;
  struct option *client = find_option(message + 4, data_end, CLIENT_ID);
  struct option *pd = find_option(message + 4, data_end, IA_PD);
  if (!client || !pd || bpf_ntohs(pd->length) < 12)
    return 1;
  struct option *o =
      find_option(pd->value + 12, pd->value + bpf_ntohs(pd->length), IA_PREFIX);
  if (!o || bpf_ntohs(o->length) < sizeof(struct ia_prefix))
    return 2;

  struct ia_prefix *p = (void *)o->value;
  struct binding b = {bpf_ntohl(p->valid), p->length};
  __u16 id_length = bpf_ntohs(client->length);
  if (id_length > sizeof(b.id))
    return 3;
  b.id_length = id_length;
  __builtin_memcpy(b.id, client->value, id_length);
  struct in6_addr key;
  __builtin_memcpy(&key, p->prefix, sizeof(key));
  if (b.lifetime)
    bpf_map_update_elem(&bindings, &key, &b, BPF_ANY);
  else
    bpf_map_delete_elem(&bindings, &key);
  return (b.lifetime << 16 | b.length << 8 | b.id_length) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
