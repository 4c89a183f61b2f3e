// Blocks text messages to premium numbers in SMPP submit requests.
// packet: 02000000000102000000000208004500006a1234400040063c1ec0000201c6336407a0280ad7102030400000004d50182000000000000000004600000004000000000000000100050053686f700001013434373730303930303132330000000000000000000011596f757220636f64652069732034383231
// returns: 68625

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct sender {
  char name[21];
};
char premium[4][8] = {"4490", "1900", "33899"};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct sender);
  __type(value, __u32);
} segments SEC(".maps");

// Returns the number of payload bytes copied, or 0.
static __u32 read_segment(struct __sk_buff *skb, void *to, __u32 room) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) < 0)
    return 0;
  __u32 at = ETH_HLEN + 4 * ip.ihl;
  if (ip.protocol != IPPROTO_TCP ||
      bpf_skb_load_bytes(skb, at, &tcp, sizeof(tcp)) < 0)
    return 0;
  at += 4 * tcp.doff;
  if (skb->len <= at)
    return 0;
  __u32 n = skb->len - at < room ? skb->len - at : room;
  return bpf_skb_load_bytes(skb, at, to, n) < 0 ? 0 : n;
}

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

// Returns the string at *at and steps over it, or NULL if it is too long.
static const char *c_string(const __u8 *pdu, __u32 len, __u32 *at, __u32 max) {
  for (__u32 i = *at; i < len && i - *at < max; i++)
    if (!pdu[i]) {
      const char *s = (const char *)pdu + *at;
      *at = i + 1;
      return s;
    }
  return NULL;
}

static bool is_premium(const char *number) {
  for (int k = 0; k < 4; k++) {
    int i = 0;
    while (i < 7 && premium[k][i] && premium[k][i] == number[i])
      i++;
    if (i && !premium[k][i])
      return true;
  }
  return false;
}

SEC("tc")
int smpp_submit(struct __sk_buff *skb) {
  __u8 pdu[96];
  __u32 len = read_segment(skb, pdu, sizeof(pdu)), at = 16;
  if (len < 16 || be32(pdu + 4) != 4 || !c_string(pdu, len, &at, 6))
    return 0;
  at += 2;
  const char *from = c_string(pdu, len, &at, 21);
  at += 2;
  const char *to = c_string(pdu, len, &at, 21);
  at += 3;
  if (!from || !to || !c_string(pdu, len, &at, 17) ||
      !c_string(pdu, len, &at, 17) || at + 5 > len)
    return 1;
  if (is_premium(to))
    return 2;
  __u32 per_segment = pdu[at + 2] == 8 ? 134 : 153, size = pdu[at + 4];
  struct sender s = {};
  for (int i = 0; from[i]; i++)
    s.name[i] = from[i];
  __u32 *old = bpf_map_lookup_elem(&segments, &s),
        total = (old ? *old : 0) + (size + per_segment - 1) / per_segment;
  bpf_map_update_elem(&segments, &s, &total, BPF_ANY);
  return (total << 16 | __builtin_strlen(to) << 8 | size) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
