// Answers ARP requests for the addresses in a table.
// packet: 02000000000102000000000208060001080006040001020000000002c0000201000000000000c000020b
// returns: 1308822543

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define HOSTS 16

struct arp {
  __be16 hardware, protocol;
  __u8 hardware_len, protocol_len;
  __be16 operation;
  __u8 sender_mac[6], sender_ip[4], target_mac[6], target_ip[4];
};

struct host {
  __u8 ip[4], mac[6];
};

struct host hosts[HOSTS] = {{{192, 0, 2, 10}, {2, 0, 0, 0, 1, 10}},
                            {{192, 0, 2, 11}, {2, 0, 0, 0, 1, 11}}};

static struct host *find_host(const __u8 *ip) {
  for (struct host *h = hosts; h < hosts + HOSTS && h->ip[0]; h++)
    if (!__builtin_memcmp(h->ip, ip, 4))
      return h;
  return NULL;
}

SEC("xdp")
int arp_responder(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct arp *arp = (void *)(eth + 1);
  if ((void *)(arp + 1) > end || eth->h_proto != bpf_htons(ETH_P_ARP) ||
      arp->operation != bpf_htons(1))
    return 0;
  struct host *h = find_host(arp->target_ip);
  if (!h)
    return 1;

  arp->operation = bpf_htons(2);
  __builtin_memcpy(arp->target_mac, arp->sender_mac, 6);
  __builtin_memcpy(arp->target_ip, arp->sender_ip, 4);
  __builtin_memcpy(arp->sender_mac, h->mac, 6);
  __builtin_memcpy(arp->sender_ip, h->ip, 4);
  __builtin_memcpy(eth->h_dest, eth->h_source, 6);
  __builtin_memcpy(eth->h_source, h->mac, 6);

  __u32 hash = 0;
  for (__u8 *p = data; p < (__u8 *)(arp + 1); p++)
    hash = hash * 31 + *p;
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
