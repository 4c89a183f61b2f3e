// Unwraps nested DHCPv6 relay messages and records the port that a client is on.
// packet: 02000000000102000000000286dd600000000076114020010db800000000000000000000000120010db80001000000000000000000079c40022300769ff40c0120010db800000000000000000000000120010db8000100000000000000000007000900480c0020010db800000000000000000000000120010db80001000000000000000000070012000667652d302f310009001801abcdef0008000200000001000a00030001020000000033
// returns: 132618

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ipv6.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct duid {
  __u8 length, bytes[23];
};

struct location {
  char port[16];
  __u32 relays;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct duid);
  __type(value, struct location);
} clients SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static const __u8 *find_option(const __u8 *p, const __u8 *end, __u16 code,
                               __u32 *len) {
  while (p + 4 <= end) {
    *len = be16(p + 2);
    if (p + 4 + *len > end)
      break;
    if (be16(p) == code)
      return p + 4;
    p += 4 + *len;
  }
  return NULL;
}

SEC("xdp")
int dhcp6_relay(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ipv6hdr *ip = data + ETH_HLEN;
  struct udphdr *udp = (void *)(ip + 1);
  const __u8 *p = (void *)(udp + 1), *end = data_end;
  if (p > end || ip->version != 6 || ip->nexthdr != IPPROTO_UDP ||
      udp->dest != bpf_htons(547))
    return 0;
  struct location where = {};
  __u32 len;
  while (p + 34 <= end && p[0] == 12) {
    if (++where.relays > 8)
      return 1;
    const __u8 *port = find_option(p + 34, end, 18, &len);
    if (port) {
      __builtin_memset(where.port, 0, sizeof(where.port));
      for (__u32 i = 0; i < len && i < sizeof(where.port) - 1; i++)
        where.port[i] = port[i];
    }
    p = find_option(p + 34, end, 9, &len);
    if (!p)
      return 1;
    end = p + len;
  }
  const __u8 *id = find_option(p + 4, end, 1, &len);
  struct duid duid = {};
  if (!id || len > sizeof(duid.bytes))
    return 2;
  duid.length = len;
  __builtin_memcpy(duid.bytes, id, len);
  bpf_map_update_elem(&clients, &duid, &where, BPF_ANY);
  return where.relays << 16 | __builtin_strlen(where.port) << 8 | len;
}

char LICENSE[] SEC("license") = "GPL";
