// Limits new IPv6 connections per /64, /56 and /48 with the cell rate algorithm.
// packet: 02000000000102000000000286dd600000000014064020010db800000000000000000000000120010db8000100000000000000000007a02801bb00000001000000005002200000000000
// returns: 599967

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ipv6.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define LEVELS 3

struct limit {
  __u32 prefix_bytes, burst;
  __u64 interval;
};

struct prefix {
  __u8 bytes[8];
  __u32 length;
};

struct limit limits[LEVELS] = {
    {8, 10, 100000000}, {7, 40, 25000000}, {6, 160, 5000000}};
__u64 refused[LEVELS];

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 8192);
  __type(key, struct prefix);
  __type(value, __u64);
} arrivals SEC(".maps");

// Returns how many more connections may follow at once, or -1.
static int admit(const struct limit *limit, const __u8 *address, __u64 now) {
  struct prefix key = {.length = limit->prefix_bytes};
  if (key.length > sizeof(key.bytes) || !limit->interval)
    return 0;
  __builtin_memcpy(key.bytes, address, key.length);
  __u64 *stored = bpf_map_lookup_elem(&arrivals, &key);
  __u64 due = (stored && *stored > now ? *stored : now) + limit->interval;
  __u64 allowance = limit->burst * limit->interval;
  if (due - now > allowance)
    return -1;
  bpf_map_update_elem(&arrivals, &key, &due, BPF_ANY);
  return (allowance - (due - now)) / limit->interval;
}

SEC("xdp")
int prefix_gcra(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct ipv6hdr *ip = (void *)(eth + 1);
  struct tcphdr *tcp = (void *)(ip + 1);
  if ((void *)(tcp + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IPV6) ||
      ip->nexthdr != IPPROTO_TCP || !tcp->syn || tcp->ack)
    return 0;
  __u64 now = bpf_ktime_get_ns();
  __u32 room = 0;
  for (int i = 0; i < LEVELS; i++) {
    int left = admit(&limits[i], ip->saddr.s6_addr, now);
    if (left < 0) {
      __sync_fetch_and_add(&refused[i], 1);
      return 1;
    }
    room = room << 8 ^ left;
  }
  return room & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
