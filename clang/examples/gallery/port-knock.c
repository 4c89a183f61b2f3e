// Opens the guarded port to a source that knocks on the right ports in order.
// packet: 0200000000010200000000020800450000211234400040113c5cc0000201c63364079c401b58000d00006b6e6f636b
// returns: 73659

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_KNOCKS 8
#define TIMEOUT_NS 5000000000ULL

struct secret {
  __u32 length;
  __u16 port[MAX_KNOCKS];
};

struct visitor {
  __u64 last_knock;
  __u64 stage;
};

struct secret secret = {3, {7000, 8123, 9456}};
__u16 guarded_port = 51820;

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct visitor);
} visitors SEC(".maps");

SEC("tc")
int port_knock(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if (ip->protocol != IPPROTO_UDP || (void *)(udp + 1) > end ||
      secret.length > MAX_KNOCKS)
    return 0;

  __u32 source = ip->saddr;
  __u16 port = bpf_ntohs(udp->dest);
  __u64 now = bpf_ktime_get_ns();
  struct visitor v = {}, *known = bpf_map_lookup_elem(&visitors, &source);
  if (known && now - known->last_knock < TIMEOUT_NS)
    v = *known;
  if (v.stage >= secret.length)
    return port == guarded_port ? 1 : 2;

  if (port == secret.port[v.stage])
    v.stage++;
  else
    v.stage = port == secret.port[0];
  v.last_knock = now;
  if (v.stage)
    bpf_map_update_elem(&visitors, &source, &v, BPF_ANY);
  else
    bpf_map_delete_elem(&visitors, &source);
  __u16 next = v.stage < secret.length ? secret.port[v.stage] : guarded_port;
  return v.stage << 16 | next;
}

char LICENSE[] SEC("license") = "GPL";
