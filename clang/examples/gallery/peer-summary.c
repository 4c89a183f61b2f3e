// Accounts a packet to its sender and sums up the table by size of sender.
// packet: 0200000000010200000000020800450000761234400040113c07c0000201c6336407a02801bb00620000000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f50515253545556575859
// returns: 641967794

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct peer {
  __u64 packets, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, __be32);
  __type(value, struct peer);
} peers SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} reports SEC(".maps");

struct report {
  __u32 peers;
  __u32 by_average[6];
  __u64 bytes;
};

static const __u16 size_limits[] = {64, 128, 256, 512, 1024};
__u32 until_report;

static long add_peer(void *map, __be32 *address, struct peer *p,
                     struct report *r) {
  __u64 packets = p->packets;
  if (!packets)
    return 0;
  __u64 average = p->bytes / packets;
  int bucket = 0;
  while (bucket < 5 && average > size_limits[bucket])
    bucket++;
  r->by_average[bucket]++;
  r->peers++;
  r->bytes += p->bytes;
  return 0;
}

SEC("tc")
int peer_summary(struct __sk_buff *skb) {
  __be32 source;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN + offsetof(struct iphdr, saddr), &source,
                         4))
    return 0;
  struct peer *p = bpf_map_lookup_elem(&peers, &source);
  if (p) {
    __sync_fetch_and_add(&p->packets, 1);
    __sync_fetch_and_add(&p->bytes, skb->len);
  } else {
    struct peer first = {1, skb->len};
    bpf_map_update_elem(&peers, &source, &first, BPF_NOEXIST);
  }
  if (until_report--)
    return 1;
  until_report = 10000;

  struct report r;
  __builtin_memset(&r, 0, sizeof(r));
  bpf_for_each_map_elem(&peers, add_peer, &r, 0);
  bpf_ringbuf_output(&reports, &r, sizeof(r), 0);
  __u32 result = r.peers + r.bytes;
  for (int i = 0; i < 6; i++)
    result = result * 13 + r.by_average[i];
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
