// Tracks how much of each fragmented DTLS handshake message has arrived in order.
// packet: 02000000000102000000000208004500009b1234400040113be2c0000201c63364079c4011510087000016fefd000000000000000000200b0000300002000000000014000000000000000000000000000000000000000016fefd000000000000000100200b0000300002000010000014000000000000000000000000000000000000000016fefd000000000000000200180b000030000200002400000c000000000000000000000000
// returns: 262913

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct record {
  __u8 type, version[2];
  __be16 epoch;
  __u8 sequence[6];
  __be16 length;
} __attribute__((packed));

struct fragment {
  __u8 type, total[3];
  __be16 message;
  __u8 offset[3], length[3];
} __attribute__((packed));

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, __u32);
} received SEC(".maps");

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static __u32 be24(const __u8 *p) { return p[0] << 16 | p[1] << 8 | p[2]; }

SEC("xdp")
int dtls_fragments(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  void *p = udp_data(data, data_end, 4433);
  if (!p)
    return 0;
  __u32 complete = 0, repeated = 0, seen = 0;
  while (p + sizeof(struct record) <= data_end) {
    struct record *r = p;
    __u32 size = bpf_ntohs(r->length);
    p += sizeof(*r) + size;
    if (p > data_end || r->version[0] != 0xfe)
      return 1;
    if (r->type != 22 || r->epoch || size < sizeof(struct fragment))
      continue;
    struct fragment *f = (void *)(r + 1);
    __u32 from = be24(f->offset), to = from + be24(f->length);
    if (to > be24(f->total) || to - from > size - sizeof(*f))
      return 2;
    __u32 key = f->type << 16 | f->message,
          *known = bpf_map_lookup_elem(&received, &key),
          have = known ? *known : 0;
    seen++;
    if (from > have)
      continue;
    repeated += (to < have ? to : have) - from;
    if (to == be24(f->total)) {
      complete++;
      bpf_map_delete_elem(&received, &key);
    } else if (to > have)
      bpf_map_update_elem(&received, &key, &to, BPF_ANY);
  }
  return (repeated << 16 | seen << 8 | complete) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
