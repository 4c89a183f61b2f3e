// Sends a remote desktop connection to the host of its user, and refuses clients that offer no network-level authentication.
// packet: 02000000000102000000000208004500005c1234400040063c2cc0000201c6336407a0280d3d102030400000004d501820009c7d0000030000342fe00000000000436f6f6b69653a206d737473686173683d434f52505c4f70657261746f72370d0a0100080003000000
// returns: 907

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define HOSTS 6
#define PROTOCOL_HYBRID 2

struct user {
  char name[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct user);
  __type(value, __u32);
} sessions SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, HOSTS);
  __type(key, __u32);
  __type(value, __u32);
} session_counts SEC(".maps");

static __u32 assign_host(__u32 start) {
  __u32 best = 0, *fewest = NULL;
  for (__u32 i = 0; i < HOSTS; i++) {
    __u32 host = (start + i) % HOSTS;
    __u32 *count = bpf_map_lookup_elem(&session_counts, &host);
    if (count && (!fewest || *count < *fewest)) {
      fewest = count;
      best = host;
    }
  }
  if (fewest)
    __sync_fetch_and_add(fewest, 1);
  return best;
}

SEC("tc")
int rdp_broker(struct __sk_buff *skb) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  struct tcphdr tcp;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) || tcp.doff < 5 ||
      tcp.dest != bpf_htons(3389))
    return 0;
  offset += tcp.doff * 4;
  if (offset >= skb->len)
    return 0;
  __u8 request[128];
  __u32 size = skb->len - offset;
  if (size < 11 || size > sizeof(request) ||
      bpf_skb_load_bytes(skb, offset, request, size))
    return 0;
  if (request[0] != 3 || request[4] != size - 5 || request[5] != 0xe0)
    return 0;

  __u32 at = 11;
  for (const char *c = "Cookie: mstshash="; *c; c++)
    if (at == size || request[at++] != *c)
      return 1;
  __u32 name = at;
  for (; at < size && request[at] != '\r'; at++)
    if (request[at] == '\\')
      name = at + 1;
  if (size - at < 10 || request[at + 1] != '\n' || request[at + 2] != 1 ||
      !(request[at + 6] & PROTOCOL_HYBRID))
    return 2;

  struct user user = {};
  __u32 length = 0, hash = 5381;
  while (name < at && request[name] != '@' && length < sizeof(user.name)) {
    char c = request[name++];
    if (c >= 'A' && c <= 'Z')
      c += 'a' - 'A';
    user.name[length++] = c;
    hash = hash * 33 + c;
  }
  __u32 *known = bpf_map_lookup_elem(&sessions, &user);
  __u32 host = known && *known < HOSTS ? *known : assign_host(hash % HOSTS);
  bpf_map_update_elem(&sessions, &user, &host, BPF_ANY);
  skb->mark = host + 1;
  return length * 100 + host + 3;
}

char LICENSE[] SEC("license") = "GPL";
