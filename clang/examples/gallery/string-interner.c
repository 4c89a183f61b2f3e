// Gives each distinct label a small number, storing its text once in an arena.
// packet: 0200000000010200000000020800450000461234400040113c37c0000201c63364079c4020080032000065752d776573742c70726f642c6170692c70726f642c65752d776573742c64622c6170692c70726f642c
// returns: 94918672

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ARENA 1024
#define BUCKETS 64

struct entry {
  __u16 offset, length;
};
char arena[ARENA];
__u32 arena_used;
struct entry table[BUCKETS];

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

static int intern(const char *s, __u32 len) {
  __u32 hash = 0;
  for (__u32 i = 0; i < len; i++)
    hash = hash * 131 + (__u8)s[i];
  for (__u32 probe = 0; probe < BUCKETS; probe++) {
    __u32 id = (hash + probe * (probe + 1) / 2) % BUCKETS;
    struct entry *e = &table[id];
    if (!e->length) {
      if (arena_used > ARENA - len)
        return -1;
      __builtin_memcpy(arena + arena_used, s, len);
      *e = (struct entry){arena_used, len};
      arena_used += len;
      return id;
    }
    if (e->length == len && e->offset + len <= ARENA &&
        !__builtin_memcmp(arena + e->offset, s, len))
      return id;
  }
  return -1;
}

SEC("tc")
int string_interner(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  const char *start = (char *)udp_data(data, data_end, 8200), *end = data_end;
  if (!start)
    return 0;
  __u32 digest = 0;
  for (const char *p = start; p < end; p++) {
    if (*p != ',')
      continue;
    if (p == start || p - start > 32)
      return 1;
    int id = intern(start, p - start);
    if (id < 0)
      return 2;
    digest = digest * 3 + id;
    start = p + 1;
  }
  return (digest << 11 | arena_used) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
