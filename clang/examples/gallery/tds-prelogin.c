// Reads the offset table of a TDS pre-login message and insists on encryption.
// packet: 0200000000010200000000020800450000551234400040063c33c0000201c6336407a0280599102030400000004d50182000000000001201002d00000100000015000601001b000102001c00050300210004ff0f0007d000000150524f440000001234
// returns: 3844
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { VERSION, ENCRYPTION, INSTANCE, TOKENS };

struct option {
  __u8 token;
  __be16 offset, length;
} __attribute__((packed));

struct value {
  const __u8 *bytes;
  __u32 length;
};

struct client {
  __u8 major, encryption;
  char instance[18];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct client);
  __type(value, __u64);
} clients SEC(".maps");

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

SEC("xdp")
int tds_prelogin(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = tcp_data(data, data_end, 1433), *end = data_end;
  if (!p || p + 9 > end || p[0] != 0x12)
    return 0;
  __u8 *body = p + 8;
  struct value values[TOKENS] = {};
  __u32 size = end - body;
  for (struct option *o = (void *)body;; o++) {
    if ((__u8 *)o >= end)
      return 1;
    if (o->token == 0xff)
      break;
    if ((__u8 *)(o + 1) > end)
      return 1;
    __u32 offset = bpf_ntohs(o->offset), length = bpf_ntohs(o->length);
    if (offset + length > size)
      return 1;
    if (o->token < TOKENS)
      values[o->token] = (struct value){body + offset, length};
  }
  if (values[VERSION].length < 6 || !values[ENCRYPTION].length)
    return 1;

  struct client c = {values[VERSION].bytes[0], values[ENCRYPTION].bytes[0]};
  __u32 n = 0;
  for (; n < values[INSTANCE].length && n < sizeof(c.instance) - 1 &&
         values[INSTANCE].bytes[n];
       n++)
    c.instance[n] = values[INSTANCE].bytes[n];
  __u64 now = bpf_ktime_get_ns();
  bpf_map_update_elem(&clients, &c, &now, BPF_ANY);
  if (c.encryption != 1 && c.encryption != 3)
    return 2;
  return c.major << 8 | n;
}

char LICENSE[] SEC("license") = "GPL";
