// Opens the firewall for the address hints in the HTTPS records of a DNS answer.
// packet: 0200000000010200000000020800450000681234400040113c15c0000201c63364070035a0280054000012348180000100010000000003777777076578616d706c65036f72670000410001c00c004100010000012c001f000100000100060268320268330003000220fb00040008cb007101cb007102
// returns: 102

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct endpoint {
  __u32 address, port;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct endpoint);
  __type(value, __u32);
} allowed SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static __u8 *skip_name(__u8 *p, __u8 *end) {
  while (p < end) {
    if (*p == 0)
      return p + 1;
    if (*p >= 0xc0)
      return end - p >= 2 ? p + 2 : NULL;
    p += *p + 1;
  }
  return NULL;
}

static int learn(__u8 *p, __u8 *end, __u32 ttl) {
  struct endpoint e = {.port = 443};
  int added = 0;
  while (end - p >= 4) {
    __u16 key = be16(p), size = be16(p + 2);
    p += 4;
    if (size > end - p)
      break;
    if (key == 3 && size == 2)
      e.port = be16(p);
    if (key == 4)
      for (int i = 0; i + 4 <= size; i += 4) {
        e.address = be32(p + i);
        added += !bpf_map_update_elem(&allowed, &e, &ttl, BPF_ANY);
      }
    p += size;
  }
  return added;
}

SEC("xdp")
int svcb_hints(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  __u8 *p = (__u8 *)(udp + 1);
  if (p > end || udp->source != bpf_htons(53))
    return 0;
  if (end - p < 12 || !(p[2] & 0x80))
    return 0;
  int questions = be16(p + 4), answers = be16(p + 6), added = 0;
  p += 12;
  while (questions--) {
    p = skip_name(p, end);
    if (!p || end - p < 4)
      return 1;
    p += 4;
  }
  while (answers--) {
    p = skip_name(p, end);
    if (!p || end - p < 10)
      return 1;
    __u8 *record = p + 10;
    int size = be16(p + 8);
    if (size > end - record)
      return 1;
    if (be16(p) == 65 && size > 2) {
      __u8 *params = skip_name(record + 2, record + size);
      if (params)
        added += learn(params, record + size, be32(p + 4));
    }
    p = record + size;
  }
  return 100 + added;
}

char LICENSE[] SEC("license") = "GPL";
