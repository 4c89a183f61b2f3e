// Caps how many distinct tag sets each InfluxDB measurement may have.
// packet: 0200000000010200000000020800450000701234400040113c0dc0000201c63364079c401f99005c00006469736b5c20696f2c686f73743d7765622d31342c726567696f6e3d65752d776573742c6465766963653d6e766d65306e312072656164733d35353231692c627573793d302e323520313730303030303030300a
// returns: 66567

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_SERIES 1000
#define MAX_LINE 256

struct measurement {
  char name[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8192);
  __type(key, __u64);
  __type(value, __u8);
} series SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct measurement);
  __type(value, __u32);
} cardinality SEC(".maps");

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

SEC("tc")
int series_cardinality(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  const __u8 *line = udp_payload(data, data_end, 8089);
  if (!line)
    return 0;
  struct measurement m = {};
  __u64 id = 0, hash = 0;
  int name_length = 0, parts = 0;
  bool escaped = false, complete = false;
  for (int i = 0; i < MAX_LINE && !complete; i++) {
    if ((void *)(line + i + 1) > data_end)
      return 1;
    __u8 c = line[i];
    if (!escaped && c == '\\') {
      escaped = true;
      continue;
    }
    if (!escaped && (c == ',' || c == ' ')) {
      // A sum does not depend on the order of the tags.
      id += (hash ^ hash >> 29) * 0x9e3779b97f4a7c15ULL;
      hash = 0;
      parts++;
      complete = c == ' ';
      continue;
    }
    escaped = false;
    hash = hash * 131 + c;
    if (parts == 0) {
      if (name_length == sizeof(m.name))
        return 1;
      m.name[name_length++] = c;
    }
  }
  if (!complete || !name_length)
    return 1;
  if (bpf_map_lookup_elem(&series, &id))
    return 2;

  __u32 *known = bpf_map_lookup_elem(&cardinality, &m);
  __u32 count = known ? *known + 1 : 1;
  if (count > MAX_SERIES)
    return 3;
  __u8 present = 1;
  bpf_map_update_elem(&series, &id, &present, BPF_ANY);
  bpf_map_update_elem(&cardinality, &m, &count, BPF_ANY);
  return count << 16 | parts << 8 | name_length;
}

char LICENSE[] SEC("license") = "GPL";
