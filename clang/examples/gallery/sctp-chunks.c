// Counts the chunks of an SCTP packet by type and sums its user data.
// packet: 0200000000010200000000020800450000501234400040843bbac0000201c63364070b590b590000000100000000030000100000000500010000000000000003001500000006000200000000000368656c6c6f0000000400000800010004
// returns: 831988948

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define CHUNK_TYPES 16

struct chunk {
  __u8 type, flags;
  __be16 length;
};

struct data_chunk {
  struct chunk head;
  __be32 tsn;
  __be16 stream, sequence;
  __be32 protocol;
};

__u64 chunks_seen[CHUNK_TYPES];

SEC("tc")
int sctp_chunks(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  if (ip->protocol != IPPROTO_SCTP)
    return 0;

  void *pos = (void *)ip + ip->ihl * 4 + 12;
  __u32 digest = 0;
  while (pos + sizeof(struct chunk) <= end) {
    struct chunk *c = pos;
    __u32 len = bpf_ntohs(c->length);
    if (len < sizeof(*c) || pos + len > end)
      return 1;
    if (c->type < CHUNK_TYPES)
      chunks_seen[c->type]++;
    if (c->type == 0 && len >= sizeof(struct data_chunk)) {
      struct data_chunk *d = pos;
      digest += bpf_ntohl(d->tsn) * 1000 + bpf_ntohs(d->stream) * 100 + len -
                sizeof(*d);
    }
    pos += (len + 3) / 4 * 4;
  }
  for (int i = 0; i < CHUNK_TYPES; i++)
    digest = digest * 3 + chunks_seen[i];
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
