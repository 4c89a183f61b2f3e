// Gives a new UDP flow the next free port of a bitmap and rewrites its source.
// packet: 0200000000010200000000020800450000211234400040113c5cc0000201c63364079c400035000d00007175657279
// returns: 1009205404

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define FIRST_PORT 20000
#define PORTS 1000

struct inside {
  __be32 address;
  __u32 port;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1000);
  __type(key, struct inside);
  __type(value, __u16);
} bindings SEC(".maps");

__u64 in_use[(PORTS + 63) / 64] = {~0ULL, 0xffffff};
__u32 search_from = 10;

static int allocate(void) {
  __u32 start = search_from % PORTS;
  for (__u32 n = 0; n < PORTS; n++) {
    __u32 i = (start + n) % PORTS;
    if (!(in_use[i / 64] >> i % 64 & 1)) {
      in_use[i / 64] |= 1ULL << i % 64;
      search_from = i + 1;
      return FIRST_PORT + i;
    }
  }
  return -1;
}

SEC("tc")
int nat_port(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if (ip->protocol != IPPROTO_UDP || (void *)(udp + 1) > end)
    return 0;

  struct inside key = {ip->saddr, udp->source};
  __u16 port, *bound = bpf_map_lookup_elem(&bindings, &key);
  if (bound) {
    port = *bound;
  } else {
    int fresh = allocate();
    if (fresh < 0)
      return 1;
    port = fresh;
    bpf_map_update_elem(&bindings, &key, &port, BPF_NOEXIST);
  }
  udp->source = bpf_htons(port);
  udp->check = 0;
  return (udp->source << 15 ^ key.port) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
