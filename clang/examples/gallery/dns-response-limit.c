// Limits identical DNS answers to one network, truncating every other excess one.
// packet: 0200000000010200000000020800450000691234400040113c14c0000201c633640700359c400055000012348180000100010000000003426967074578616d706c65036f72670000ff0001c00c001000010000003c00200000000000000000000000000000000000000000000000000000000000000000
// returns: 1729626187

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define WINDOW_NS 1000000000ULL

struct key {
  __u32 network, name;
  __u16 type, rcode;
};

struct bucket {
  __u64 since;
  __u32 answers;
};
__u32 allowed_per_window = 5;

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 65536);
  __type(key, struct key);
  __type(value, struct bucket);
} buckets SEC(".maps");

SEC("xdp")
int dns_response_limit(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct iphdr *ip = data + ETH_HLEN;
  struct udphdr *udp = (void *)(ip + 1);
  __u8 *dns = (void *)(udp + 1), *end = data_end;
  if (dns + 12 > end || ip->version != 4 || ip->ihl != 5 ||
      ip->protocol != IPPROTO_UDP || udp->source != bpf_htons(53))
    return 0;
  struct key key = {
      .network = bpf_ntohl(ip->daddr) >> 8, .name = 5381, .rcode = dns[3] & 15};
  __u8 *p = dns + 12;
  for (; p < end && *p; p++)
    key.name = key.name * 33 + (*p >= 'A' && *p <= 'Z' ? *p + 32 : *p);
  if (p + 5 > end)
    return 1;
  key.type = p[1] << 8 | p[2];

  __u64 now = bpf_ktime_get_ns();
  struct bucket fresh = {now}, *b = bpf_map_lookup_elem(&buckets, &key);
  if (!b || now - b->since > WINDOW_NS) {
    bpf_map_update_elem(&buckets, &key, &fresh, BPF_ANY);
    b = bpf_map_lookup_elem(&buckets, &key);
    if (!b)
      return 1;
  }
  // An answer to a question for every type costs more.
  b->answers += key.type == 255 ? 7 : 1;
  if (b->answers <= allowed_per_window)
    return 2;
  if (b->answers % 2 == 0)
    return 3;

  int cut = end - (p + 5);
  __u16 length = p + 5 - (__u8 *)ip;
  dns[2] |= 2;
  __builtin_memset(dns + 6, 0, 6);
  udp->len = bpf_htons(length - sizeof(*ip));
  udp->check = 0;
  ip->tot_len = bpf_htons(length);
  ip->check = 0;
  __u32 sum = 0;
  for (int i = 0; i < 10; i++)
    sum += ((__u16 *)ip)[i];
  sum = (sum & 0xffff) + (sum >> 16);
  ip->check = ~(sum + (sum >> 16));
  if (bpf_xdp_adjust_tail(ctx, -cut))
    return 1;
  return (key.name & 0x7fff) << 16 | bpf_xdp_get_buff_len(ctx);
}

char LICENSE[] SEC("license") = "GPL";
