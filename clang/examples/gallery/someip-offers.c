// Learns the endpoints that SOME/IP service discovery offers, refusing those that point at another host.
// packet: 0200000000010200000000020800450000781234400040113c05c0000201c6336407a028771a00640000ffff8100000000540000000101010200c00000000000002001000020123400010100000300000000010200104321000201000005000000000000002000090400c0000201001177250005010003613d6200090400c000020100067726
// returns: 61003

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_OPTIONS 16
#define OFFER_SERVICE 1
#define IPV4_ENDPOINT 4

struct entry {
  __u8 type;
  __u8 first_option, second_option;
  __u8 option_counts;
  __be16 service, instance;
  __be32 version_and_ttl;
  __be32 minor;
};

struct endpoint {
  __be32 address;
  __u16 port;
  __u16 protocol;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, __u32);
  __type(value, struct endpoint);
} services SEC(".maps");

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

SEC("xdp")
int someip_offers(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > data_end || udp->dest != bpf_htons(30490))
    return 0;
  const __u8 *message = (void *)(udp + 1), *end = data_end;
  if (end - message < 28 || be32(message) != 0xffff8100)
    return 0;
  __u32 entry_bytes = be32(message + 20);
  if (entry_bytes % sizeof(struct entry) || entry_bytes > end - message - 28)
    return 1;
  const struct entry *entries = (const void *)(message + 24);
  const __u8 *p = message + 28 + entry_bytes;
  __u32 option_bytes = be32(p - 4);
  if (option_bytes > end - p)
    return 1;
  end = p + option_bytes;

  struct endpoint options[MAX_OPTIONS] = {};
  int count = 0;
  for (; end - p >= 3; count++) {
    int size = 3 + (p[0] << 8 | p[1]);
    if (count == MAX_OPTIONS || size > end - p)
      return 1;
    if (p[2] == IPV4_ENDPOINT && size == 12)
      options[count] =
          (struct endpoint){bpf_htonl(be32(p + 4)), p[10] << 8 | p[11], p[9]};
    p += size;
  }

  __u32 ports = 0;
  for (__u32 i = 0; i < entry_bytes / sizeof(*entries); i++) {
    const struct entry *e = &entries[i];
    if (e->type != OFFER_SERVICE)
      continue;
    __u32 key = (__u32)bpf_ntohs(e->service) << 16 | bpf_ntohs(e->instance);
    if (!(bpf_ntohl(e->version_and_ttl) & 0xffffff)) {
      bpf_map_delete_elem(&services, &key);
      continue;
    }
    int last = e->first_option + (e->option_counts >> 4);
    if (last > count)
      return 1;
    for (int j = e->first_option; j < last; j++) {
      if (!options[j].port)
        continue;
      if (options[j].address != ip->saddr)
        return 2;
      bpf_map_update_elem(&services, &key, &options[j], BPF_ANY);
      ports += options[j].port;
    }
  }
  return ports & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
