// Puts market data messages back in sequence, giving up on gaps that grow too old.
// packet: 02000000000102000000000208004500006c1234400040113c11c0000201c63364079c4079180058000000000000000000000000000200060000000000030009000000000001000300000000000100030000000000060012000000000005000f00000000001800480000000000070015000000000009001b0000
// returns: 197127
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define WINDOW 16

struct message {
  __be32 sequence;
  __be16 price, flags;
};

struct feed {
  __u32 expected, present, skipped;
  struct message slots[WINDOW];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct feed);
} feeds SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 65536);
} ordered SEC(".maps");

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

static __u32 advance(struct feed *f) {
  __u32 slot = f->expected++ % WINDOW;
  if (!(f->present & 1u << slot)) {
    f->skipped++;
    return 0;
  }
  f->present &= ~(1u << slot);
  bpf_ringbuf_output(&ordered, &f->slots[slot], sizeof(struct message), 0);
  return 1;
}

SEC("xdp")
int reorder_buffer(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct message *m = (void *)udp_data(data, data_end, 31000);
  __u32 key = 0, sent = 0, late = 0;
  struct feed *f = bpf_map_lookup_elem(&feeds, &key);
  if (!m || !f)
    return 0;
  for (; (void *)(m + 1) <= data_end; m++) {
    __u32 sequence = bpf_ntohl(m->sequence);
    __s32 ahead = sequence - f->expected;
    if (ahead < 0) {
      late++;
      continue;
    }
    if (ahead >= 4 * WINDOW) {
      f->expected = sequence;
      f->present = 0;
    }
    while (sequence - f->expected >= WINDOW)
      sent += advance(f);
    f->slots[sequence % WINDOW] = *m;
    f->present |= 1u << sequence % WINDOW;
    while (f->present & 1u << f->expected % WINDOW)
      sent += advance(f);
  }
  return (f->skipped << 16 | late << 8 | sent) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
