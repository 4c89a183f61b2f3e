// Charges each client for the cookies that its Network Time Security request asks for.
// packet: 02000000000102000000000208004500011c1234400040113b61c0000201c6336407a028007b0108000023000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001040024000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f0204002c636363636363636363636363636363636363636363636363636363636363636363636363636363630304002c000000000000000000000000000000000000000000000000000000000000000000000000000000000304002c0000000000000000000000000000000000000000000000000000000000000000000000000000000004040028001000106e6e6e6e6e6e6e6e6e6e6e6e6e6e6e6e74747474747474747474747474747474
// returns: 3044

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define COOKIES_PER_MINUTE 64

struct budget {
  __u64 minute, used;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 16384);
  __type(key, __be32);
  __type(value, struct budget);
} budgets SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

SEC("xdp")
int nts_cookie_budget(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end,
       *ntp = udp_payload(data, end, 123);
  if (!ntp || end - ntp <= 48 || (ntp[0] & 7) != 3)
    return 0;
  __u32 size = end - ntp, cookie = 0, wanted = 0, sealed = 0, unique = 0;
  for (__u32 at = 48, length; at < size && !sealed; at += length) {
    if (size - at < 4)
      return 1;
    length = be16(ntp + at + 2);
    if (length < 16 || length % 4 || length > size - at)
      return 1;
    switch (be16(ntp + at)) {
    case 0x104:
      unique = length >= 36;
      break;
    case 0x204:
      if (cookie)
        return 2;
      cookie = length;
      wanted++;
      break;
    case 0x304:
      if (length != cookie)
        return 2;
      for (__u32 i = 4; i < length; i++)
        if (ntp[at + i])
          return 2;
      wanted++;
      break;
    case 0x404:
      if (8 + be16(ntp + at + 4) + be16(ntp + at + 6) > length)
        return 1;
      sealed = 1;
      break;
    }
  }
  if (!unique || !cookie || !sealed)
    return 2;
  __be32 client = ((struct iphdr *)(data + ETH_HLEN))->saddr;
  struct budget now = {bpf_ktime_get_ns() / 60000000000ULL, wanted};
  struct budget *old = bpf_map_lookup_elem(&budgets, &client);
  if (old && old->minute == now.minute)
    now.used += old->used;
  if (now.used > COOKIES_PER_MINUTE)
    return 3;
  bpf_map_update_elem(&budgets, &client, &now, BPF_ANY);
  return now.used * 1000 + cookie;
}

char LICENSE[] SEC("license") = "GPL";
