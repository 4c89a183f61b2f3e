// Notes the host name and window of a peer that opens an L2TP tunnel.
// packet: 0200000000010200000000020800450000581234400040113c25c0000201c63364079c4006a500440000c802003c0000000000000000800800000000000180080000000201008010000000076c61632d656173742d338008000000091f4180080000000a0008
// returns: 131088906

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define HIDDEN 0x4000
#define MANDATORY 0x8000

struct tunnel {
  __u16 window, name_length;
  char host[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, __u16);
  __type(value, struct tunnel);
} tunnels SEC(".maps");

static __u16 get16(const __u8 *p) { return p[0] << 8 | p[1]; }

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
int l2tp_tunnel(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u8 *message = udp_payload(data, data_end, 1701);
  if (!message || (void *)(message + 12) > data_end || get16(message) != 0xc802)
    return 0;
  __u8 *end = message + get16(message + 2);
  if ((void *)end > data_end)
    return 1;

  struct tunnel t = {.window = 4};
  __u16 type = 0, id = 0;
  for (__u8 *avp = message + 12; avp + 6 <= end;) {
    __u16 flags = get16(avp), len = flags & 0x3ff;
    if (len < 6 || avp + len > end)
      return 1;
    __u8 *value = avp + 6;
    int size = len - 6;
    if (!(flags & HIDDEN) && get16(avp + 2) == 0) {
      __u16 attribute = get16(avp + 4);
      if (attribute == 0 && size == 2)
        type = get16(value);
      else if (attribute == 9 && size == 2)
        id = get16(value);
      else if (attribute == 10 && size == 2)
        t.window = get16(value);
      else if (attribute == 7) {
        t.name_length = size < sizeof(t.host) ? size : sizeof(t.host);
        __builtin_memcpy(t.host, value, t.name_length);
      } else if (attribute > 39 && (flags & MANDATORY))
        return 2;
    }
    avp += len;
  }
  if (type != 1 || !id)
    return 3;
  bpf_map_update_elem(&tunnels, &id, &t, BPF_ANY);
  return id << 14 ^ t.window << 6 ^ t.name_length;
}

char LICENSE[] SEC("license") = "GPL";
