// Reads the version, community and request ID from the BER of an SNMP message.
// packet: 02000000000102000000000208004500003d1234400040113c40c0000201c63364079c4000a10029000030811e020101040a6d6f6e69746f72696e67a00d02031a2b3c0201000201003000
// returns: 1853804421

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct slice {
  const __u8 *ptr;
  __u32 len;
};

static __u8 *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return (__u8 *)(udp + 1);
}

// Moves the next element of `in` to `out`, and returns its tag.
static int next_element(struct slice *in, struct slice *out) {
  if (in->len < 2)
    return -1;
  __u32 tag = in->ptr[0], len = in->ptr[1], used = 2;
  if (len & 0x80) {
    __u32 bytes = len & 0x7f;
    if (bytes > 2 || used + bytes > in->len)
      return -1;
    for (len = 0; bytes; bytes--)
      len = len << 8 | in->ptr[used++];
  }
  if (len > in->len - used)
    return -1;
  *out = (struct slice){in->ptr + used, len};
  in->ptr += used + len;
  in->len -= used + len;
  return tag;
}

static __u32 fold(struct slice s, __u32 base) {
  __u32 value = 0;
  for (__u32 i = 0; i < s.len; i++)
    value = value * base + s.ptr[i];
  return value;
}

SEC("xdp")
int snmp_community(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = udp_payload(data, end, 161);
  if (!p)
    return 0;

  struct slice all = {p, end - p}, message, version, community, pdu, id;
  if (next_element(&all, &message) != 0x30 ||
      next_element(&message, &version) != 2 ||
      next_element(&message, &community) != 4 ||
      next_element(&message, &pdu) < 0xa0 || next_element(&pdu, &id) != 2)
    return 1;
  return (fold(version, 256) + fold(community, 31) + fold(id, 256)) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
