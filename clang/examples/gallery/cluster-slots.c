// Works out the cluster slot of each key in an inline multi-key command, honouring hash tags, and picks the shard.
// packet: 0200000000010200000000020800450000621234400040063c26c0000201c6336407a02818eb102030400000004d50182000c20c00004d474554207b757365723a313030307d2e6e616d65207b757365723a313030307d2e6d61696c2020636172743a7b757365723a313030307d0d0a
// returns: 1649004

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SLOTS 16384
#define MAX_SHARDS 32

struct topology {
  __u32 shards;
  __u16 first_slot[MAX_SHARDS];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct topology);
} topology SEC(".maps");

static __u16 crc16(const char *text, int size) {
  __u16 crc = 0;
  for (int i = 0; i < size; i++) {
    crc ^= (__u8)text[i] << 8;
    for (int bit = 0; bit < 8; bit++)
      crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
  }
  return crc;
}

static int key_slot(const char *key, int size) {
  int open, close;
  for (open = 0; open < size; open++)
    if (key[open] == '{')
      break;
  for (close = open + 1; close < size; close++)
    if (key[close] == '}')
      break;
  if (close >= size || close == open + 1)
    return crc16(key, size) % SLOTS;
  return crc16(key + open + 1, close - open - 1) % SLOTS;
}

static __u32 shard_of(int slot) {
  __u32 zero = 0;
  struct topology *t = bpf_map_lookup_elem(&topology, &zero);
  if (!t || !t->shards || t->shards > MAX_SHARDS)
    return slot * 3 / SLOTS;
  __u32 low = 0, high = t->shards;
  while (high - low > 1) {
    __u32 middle = (low + high) / 2;
    if (t->first_slot[middle] <= slot)
      low = middle;
    else
      high = middle;
  }
  return low;
}

SEC("tc")
int cluster_slots(struct __sk_buff *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->dest != bpf_htons(6379))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  const char *p = payload, *end = data_end;
  int words = 0, slot = -1;
  while (p < end && *p != '\r') {
    if (*p == ' ') {
      p++;
      continue;
    }
    const char *word = p;
    while (p < end && *p != ' ' && *p != '\r')
      p++;
    if (!words++)
      continue;
    int next = key_slot(word, p - word);
    if (slot >= 0 && next != slot)
      return 2;
    slot = next;
  }
  if (p == end || slot < 0)
    return 1;
  __u32 shard = shard_of(slot);
  ctx->mark = shard;
  return slot * 1000 + shard * 10 + words;
}

char LICENSE[] SEC("license") = "GPL";
