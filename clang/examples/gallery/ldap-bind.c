// Reports the accounts that bind to LDAP with a password in the clear.
// packet: 0200000000010200000000020800450000671234400040063c21c0000201c6336407a0280185102030400000004d501820000000000030813c02010160370201030427636e3d6261636b75702c6f753d73657276696365732c64633d6578616d706c652c64633d6f7267800973776f726466697368
// returns: 2555913

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { INTEGER = 2, STRING = 4, SEQUENCE = 0x30, BIND = 0x60, SIMPLE = 0x80 };

struct slice {
  const __u8 *bytes;
  __u32 length;
};

struct event {
  __u32 password_length;
  char account[80];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

static void *tcp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  if ((void *)(eth + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return NULL;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end || tcp->doff < 5 || tcp->dest != bpf_htons(port))
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload < end ? payload : NULL;
}

// Takes an element with the given tag off the front of the input.
static bool take(struct slice *in, __u8 tag, struct slice *value) {
  if (in->length < 2 || in->bytes[0] != tag)
    return false;
  __u32 len = in->bytes[1], header = 2;
  if (len & 0x80) {
    header += len & 0x7f;
    if (header > 6 || header > in->length)
      return false;
    len = 0;
    for (__u32 i = 2; i < header; i++)
      len = len << 8 | in->bytes[i];
  }
  if (len > in->length - header)
    return false;
  *value = (struct slice){in->bytes + header, len};
  in->bytes += header + len;
  in->length -= header + len;
  return true;
}

SEC("xdp")
int ldap_bind(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  void *payload = tcp_payload(data, data_end, 389);
  if (!payload)
    return 0;
  struct slice in = {payload, data_end - payload};
  struct slice message, id, bind, version, name, password;
  if (!take(&in, SEQUENCE, &message) || !take(&message, INTEGER, &id) ||
      !take(&message, BIND, &bind))
    return 0;
  if (!take(&bind, INTEGER, &version) || !take(&bind, STRING, &name) ||
      !take(&bind, SIMPLE, &password))
    return 1;
  if (!password.length)
    return 2;

  struct event e = {password.length};
  __u32 n = 0;
  for (; n < name.length && n < sizeof(e.account) - 1; n++)
    e.account[n] = name.bytes[n] < ' ' ? '?' : name.bytes[n];
  bpf_ringbuf_output(&events, &e, sizeof(e), 0);
  return n << 16 | e.password_length;
}

char LICENSE[] SEC("license") = "GPL";
