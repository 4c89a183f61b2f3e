// Refuses OPC UA secure channels that ask for a retired security policy.
// packet: 0200000000010200000000020800450000a11234400040063be7c0000201c6336407a02812e8000010000000200050182000000000004f504e46790000000000000039000000687474703a2f2f6f7063666f756e646174696f6e2e6f72672f55412f5365637572697479506f6c6963792342617369633235365368613235360c00000000000000000000000000000014000000000102030405060708090a0b0c0d0e0f101112130100000001000000
// returns: 1043

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct field {
  __u32 off, size;
};

static const char policies[][24] = {"Basic256Sha256", "Aes128_Sha256_RsaOaep",
                                    "Aes256_Sha256_RsaPss"};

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

static int read_field(struct __sk_buff *skb, __u32 *off, struct field *f) {
  __s32 size;
  if (bpf_skb_load_bytes(skb, *off, &size, 4))
    return -1;
  f->off = *off + 4;
  f->size = size < 0 ? 0 : size;
  if (f->size > skb->len - f->off)
    return -1;
  *off = f->off + f->size;
  return 0;
}

SEC("tc")
int opcua_policy(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)) ||
      tcp.dest != bpf_htons(4840) || tcp.doff < 5)
    return 0;
  off += tcp.doff * 4;
  char uri[128];
  if (bpf_skb_load_bytes(skb, off, uri, 4) || !starts(uri, "OPNF"))
    return 0;
  off += 12;
  struct field fields[3];
  for (int i = 0; i < 3; i++)
    if (read_field(skb, &off, &fields[i]))
      return 1;
  __u32 size = fields[0].size;
  if (!size || size >= sizeof(uri) ||
      bpf_skb_load_bytes(skb, fields[0].off, uri, size))
    return 1;
  uri[size] = 0;
  const char *name = uri + size;
  while (name > uri && name[-1] != '#')
    name--;
  if (name == uri || !fields[1].size || fields[2].size != 20)
    return 1;
  for (int i = 0; i < sizeof(policies) / sizeof(*policies); i++)
    if (same(name, policies[i]))
      return (i + 1) * 1000 + (name - uri);
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
