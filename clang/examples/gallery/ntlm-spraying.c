// Flags a client that tries NTLM logins under many different account names.
// packet: 0200000000010200000000020800450000c11234400040063bc7c0000201c6336407a02801bd00001000000020005018200000000000000000000000000000a18201004e544c4d53535000030000000000000040000000300030005c00000008000800400000001400140048000000000000004000000000000000400000000100000043004f00520050005300760063005f004200610063006b0075007000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 615444

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ACCOUNTS 8

struct history {
  __u32 count, accounts[ACCOUNTS];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __be32);
  __type(value, struct history);
} clients SEC(".maps");

static __u16 le16(const __u8 *p) { return p[0] | p[1] << 8; }

static __u32 le32(const __u8 *p) {
  return p[0] | p[1] << 8 | p[2] << 16 | (__u32)p[3] << 24;
}

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

// Returns what follows the word, if the text starts with it.
static __u8 *after(__u8 *p, __u8 *end, const char *word) {
  for (; *word; word++, p++)
    if (p >= end || *p != *word)
      return NULL;
  return p;
}

static int hash_field(const __u8 *message, __u32 size, int field, __u32 *hash) {
  __u32 bytes = le16(message + field), start = le32(message + field + 4);
  if (start > size || bytes > size - start)
    return -1;
  for (__u32 i = 0; i + 1 < bytes; i += 2)
    *hash = (*hash ^ lower(le16(message + start + i))) * 16777619;
  return 0;
}

SEC("xdp")
int ntlm_spraying(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->doff < 5 || tcp->dest != bpf_htons(445))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (p >= end)
    return 0;
  while (end - p >= 64 && !after(p, end, "NTLMSSP"))
    p++;
  if (end - p < 64 || le32(p + 8) != 3)
    return 0;
  __u32 account = 2166136261;
  if (hash_field(p, end - p, 28, &account) ||
      hash_field(p, end - p, 36, &account))
    return 1;
  __be32 client = ip->saddr;
  struct history *h = bpf_map_lookup_elem(&clients, &client);
  if (!h) {
    struct history first = {1, {account}};
    bpf_map_update_elem(&clients, &client, &first, BPF_ANY);
    return account >> 8;
  }
  __u32 count = h->count;
  if (count >= ACCOUNTS)
    return 1;
  for (__u32 i = 0; i < count; i++)
    if (h->accounts[i] == account)
      return 2;
  h->accounts[count] = account;
  h->count = count + 1;
  return account >> 8;
}

char LICENSE[] SEC("license") = "GPL";
