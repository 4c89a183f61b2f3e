// Answers a SYN to a closed port with a reset, built in place.
// packet: 0200000000010200000000020800450000341234400040063c54c0000201c6336407a0280017102030400000004d8002200000000000020405b40103030701010402
// returns: 807334882

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u64 open_ports[65536 / 64] = {[0] = 1ULL << 22, [1] = 1ULL << 16};

#define SWAP(a, b)                                                             \
  do {                                                                         \
    typeof(a) t = (a);                                                         \
    (a) = (b);                                                                 \
    (b) = t;                                                                   \
  } while (0)

static __u16 fold(__u32 sum, const __u16 *words, int count) {
  while (count--)
    sum += *words++;
  sum = (sum & 0xffff) + (sum >> 16);
  return ~(sum + (sum >> 16));
}

SEC("xdp")
int tcp_reset(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || !tcp->syn || tcp->ack)
    return 0;
  __u16 port = bpf_ntohs(tcp->dest);
  if (open_ports[port / 64] >> port % 64 & 1)
    return 1;

  for (int i = 0; i < ETH_ALEN; i++)
    SWAP(eth->h_dest[i], eth->h_source[i]);
  SWAP(ip->saddr, ip->daddr);
  ip->tot_len = bpf_htons(ip->ihl * 4 + sizeof(*tcp));
  ip->ttl = 64;
  ip->check = 0;
  *tcp = (struct tcphdr){.source = tcp->dest,
                         .dest = tcp->source,
                         .ack_seq = bpf_htonl(bpf_ntohl(tcp->seq) + 1),
                         .doff = 5,
                         .rst = 1,
                         .ack = 1};

  // Copies keep the checksum from reading the headers through another type.
  __u16 words[30];
  __builtin_memcpy(words, ip, ip->ihl * 4);
  ip->check = fold(0, words, ip->ihl * 2);
  __u32 pseudo = words[6] + words[7] + words[8] + words[9] +
                 bpf_htons(IPPROTO_TCP + sizeof(*tcp));
  __builtin_memcpy(words, tcp, sizeof(*tcp));
  tcp->check = fold(pseudo, words, sizeof(*tcp) / 2);

  int result = ip->check << 15 ^ tcp->check;
  if (bpf_xdp_adjust_tail(ctx, (void *)(tcp + 1) - data_end))
    return 2;
  return result;
}

char LICENSE[] SEC("license") = "GPL";
