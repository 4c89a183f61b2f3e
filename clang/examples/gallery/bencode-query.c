// Classifies a BitTorrent DHT message by the query named in its dictionary.
// packet: 0200000000010200000000020800450000871234400040113bf6c0000201c63364079c401ae10073000064313a6164323a696432303a6162636465666768696a30313233343536373839393a696e666f5f6861736832303a6d6e6f707172737475767778797a313233343536343a706f727469363838316565313a71393a6765745f7065657273313a74323a6161313a79313a7165
// returns: 2051

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum query { OTHER, PING, FIND_NODE, GET_PEERS, ANNOUNCE, QUERIES };

__u64 queries[QUERIES];

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

static enum query classify(const char *s, int len) {
  if (len == 4 && !__builtin_memcmp(s, "ping", 4))
    return PING;
  if (len == 9 && !__builtin_memcmp(s, "find_node", 9))
    return FIND_NODE;
  if (len == 9 && !__builtin_memcmp(s, "get_peers", 9))
    return GET_PEERS;
  if (len == 13 && !__builtin_memcmp(s, "announce_peer", 13))
    return ANNOUNCE;
  return OTHER;
}

SEC("xdp")
int bencode_query(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const char *p = udp_payload(data, data_end, 6881), *end = data_end;
  if (!p || p >= end || *p++ != 'd')
    return 0;
  enum query query = OTHER;
  int depth = 1, items = 0;
  bool wanted = false;
  while (depth > 0) {
    if (p >= end)
      return 1;
    bool top = depth == 1, follows_q = wanted;
    wanted = false;
    if (*p == 'e') {
      depth--;
      p++;
      continue;
    }
    if (*p == 'd' || *p == 'l') {
      depth++;
      p++;
    } else if (*p == 'i') {
      while (p < end && *p != 'e')
        p++;
      if (p == end)
        return 1;
      p++;
    } else {
      int len = 0;
      while (p < end && *p >= '0' && *p <= '9' && len < 1000)
        len = len * 10 + (*p++ - '0');
      if (p == end || *p++ != ':' || len > end - p)
        return 1;
      if (follows_q)
        query = classify(p, len);
      wanted = top && items % 2 == 0 && len == 1 && *p == 'q';
      p += len;
    }
    items += top;
  }
  queries[query]++;
  return items << 8 | query;
}

char LICENSE[] SEC("license") = "GPL";
