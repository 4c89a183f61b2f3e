// Sums the integer values of a collectd packet by host, plugin and type.
// packet: 0200000000010200000000020800450000801234400040113bfdc0000201c6336407a02864e2006c00000000000a7765622d33000002000e696e74657266616365000004000e69665f6f63746574730000060018000202020000000000013d5200000000000015910004000e69665f6572726f727300000600180002020000000000000000040000000000000009
// returns: 86768

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct series {
  char host[48], plugin[24], type[24];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct series);
  __type(value, __u64);
} totals SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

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

static int set_field(char *field, __u32 room, const __u8 *text, __u32 size) {
  if (!size || size > room || text[size - 1])
    return -1;
  __u32 i = 0;
  for (; text[i]; i++)
    field[i] = text[i];
  for (; i < room; i++)
    field[i] = 0;
  return 0;
}

SEC("tc")
int collectd_parts(struct __sk_buff *skb) {
  if (bpf_skb_pull_data(skb, skb->len))
    return 0;
  __u8 *end = (void *)(long)skb->data_end,
       *p = udp_payload((void *)(long)skb->data, end, 25826);
  if (!p)
    return 0;
  struct series key = {};
  __u64 all = 0;
  while (p + 4 <= end) {
    __u32 type = be16(p), size = be16(p + 2);
    if (size < 4 || p + size > end)
      return 1;
    __u8 *body = p + 4;
    p += size;
    size -= 4;
    int error = 0;
    if (type == 0)
      error = set_field(key.host, sizeof(key.host), body, size);
    else if (type == 2)
      error = set_field(key.plugin, sizeof(key.plugin), body, size);
    else if (type == 4)
      error = set_field(key.type, sizeof(key.type), body, size);
    if (error)
      return 2;
    if (type != 6 || size < 2)
      continue;
    __u32 count = be16(body);
    if (size != 2 + count * 9)
      return 1;
    __u8 *kinds = body + 2, *values = kinds + count;
    __u64 sum = 0;
    for (__u32 i = 0; i < count; i++)
      if (kinds[i] != 1)
        sum += (__u64)be32(values + 8 * i) << 32 | be32(values + 8 * i + 4);
    __u64 *total = bpf_map_lookup_elem(&totals, &key);
    if (total)
      __sync_fetch_and_add(total, sum);
    else
      bpf_map_update_elem(&totals, &key, &sum, BPF_NOEXIST);
    all += sum;
  }
  return all % 1000000007;
}

char LICENSE[] SEC("license") = "GPL";
