// Learns the label of each prefix from LDP mapping messages.
// packet: 02000000000102000000000208004500006f1234400040063c19c0000201c6336407a0280286102030400000004d5018200000000000000100430a0000010000040000170000000001000007020001180a0102020000040000012c0400001e000000010100000e020001200a000009020001100a05020000040000012d
// returns: 77059

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct prefix {
  __u8 address[4], bits;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8192);
  __type(key, struct prefix);
  __type(value, __u32);
} labels SEC(".maps");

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

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static int bind(const __u8 *fec, int len, __u32 label) {
  int bound = 0;
  while (len >= 4 && fec[0] == 2 && be16(fec + 1) == 1) {
    struct prefix p = {.bits = fec[3]};
    int bytes = (p.bits + 7) / 8;
    if (bytes > 4 || 4 + bytes > len)
      break;
    __builtin_memcpy(p.address, fec + 4, bytes);
    bound += !bpf_map_update_elem(&labels, &p, &label, BPF_ANY);
    fec += 4 + bytes;
    len -= 4 + bytes;
  }
  return bound;
}

SEC("xdp")
int ldp_labels(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const __u8 *p = tcp_data(data, data_end, 646), *end = data_end;
  if (!p || end - p < 10 || be16(p) != 1)
    return 0;
  __u32 bound = 0, label = 0;
  for (p += 10; end - p >= 8;) {
    const __u8 *message = p, *fec = NULL;
    int fec_len = 0;
    p += 4 + be16(p + 2);
    if (p > end)
      return 1;
    if (be16(message) != 0x400)
      continue;
    for (const __u8 *tlv = message + 8; tlv + 4 <= p;) {
      int type = be16(tlv) & 0x3fff, len = be16(tlv + 2);
      if (len > p - tlv - 4)
        return 1;
      if (type == 0x100) {
        fec = tlv + 4;
        fec_len = len;
      } else if (type == 0x200 && len == 4 && fec) {
        label = be32(tlv + 4) & 0xfffff;
        bound += bind(fec, fec_len, label);
      }
      tlv += 4 + len;
    }
  }
  return label << 8 | bound;
}

char LICENSE[] SEC("license") = "GPL";
