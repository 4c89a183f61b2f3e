// Checks the size of WireGuard messages and limits handshakes per source.
// packet: 0200000000010200000000020800450000b01234400040113bcdc0000201c6336407a028ca6c009c000001000000a1b2c3d4000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b
// returns: 16908193

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define WINDOW_NS 1000000000ULL
#define HANDSHAKES_PER_WINDOW 20

struct source {
  struct bpf_spin_lock lock;
  __u32 handshakes;
  __u64 window_start;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, __be32);
  __type(value, struct source);
} sources SEC(".maps");

static const __u16 message_size[] = {0, 148, 92, 64, 32};
__u64 seen[5];

SEC("xdp")
int wireguard_guard(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  __u8 *message = (void *)(udp + 1);
  if ((void *)message > data_end || udp->dest != bpf_htons(51820))
    return 0;
  int len = bpf_ntohs(udp->len) - (int)sizeof(*udp);
  if (len < 32 || (void *)message + len > data_end)
    return 1;

  __u8 type = message[0];
  if (type < 1 || type > 4 || message[1] || message[2] || message[3])
    return 1;
  if (type == 4 ? len % 16 != 0 : len != message_size[type])
    return 2;
  __sync_fetch_and_add(&seen[type], 1);
  if (type != 1)
    return 16 + type;

  // A peer that has been given a cookie fills in the last MAC.
  int has_cookie = 0;
  for (int i = len - 16; i < len; i++)
    has_cookie |= message[i];

  __be32 address = ip->saddr;
  struct source empty = {};
  bpf_map_update_elem(&sources, &address, &empty, BPF_NOEXIST);
  struct source *s = bpf_map_lookup_elem(&sources, &address);
  if (!s)
    return 3;
  __u64 now = bpf_ktime_get_ns();
  bpf_spin_lock(&s->lock);
  if (now - s->window_start > WINDOW_NS) {
    s->window_start = now;
    s->handshakes = 0;
  }
  __u32 count = ++s->handshakes;
  bpf_spin_unlock(&s->lock);
  if (count > HANDSHAKES_PER_WINDOW && !has_cookie)
    return 4;
  return (count << 24 ^ seen[type] << 16 ^ has_cookie << 8 ^ message[4]) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
