// Walks the MySQL packets of a segment and reports the first error.
// packet: 0200000000010200000000020800450000611234400040063c27c0000201c6336407a0289c40102030400000004d501820000000000007000001000000020000002a000002ff7a042334325330325461626c65202773686f702e6f726465727a2720646f65736e2774206578697374
// returns: 1836915491

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct error {
  __u16 code;
  __u8 sequence;
  char state[6];
  char message[96];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} errors SEC(".maps");

static int report(const __u8 *body, __u32 len, __u8 sequence) {
  struct error *e = bpf_ringbuf_reserve(&errors, sizeof(*e), 0);
  if (!e)
    return 2;
  __builtin_memset(e, 0, sizeof(*e));
  e->code = body[1] | body[2] << 8;
  e->sequence = sequence;
  body += 3;
  len -= 3;
  if (len >= 6 && body[0] == '#') {
    __builtin_memcpy(e->state, body + 1, 5);
    body += 6;
    len -= 6;
  }
  if (len >= sizeof(e->message))
    len = sizeof(e->message) - 1;
  __builtin_memcpy(e->message, body, len);

  __u32 result = e->code + e->state[4] + sequence;
  for (__u32 i = 0; i < len; i++)
    result = result * 33 + e->message[i];
  bpf_ringbuf_submit(e, 0);
  return result & 0x7fffffff;
}

SEC("tc")
int mysql_error(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end)
    return 0;
  const __u8 *p = (__u8 *)tcp + tcp->doff * 4, *end = data_end;
  while (p + 4 <= end) {
    __u32 len = p[0] | p[1] << 8 | p[2] << 16;
    if (len > end - p - 4)
      break;
    if (len >= 3 && p[4] == 0xff)
      return report(p + 4, len, p[3]);
    p += 4 + len;
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
