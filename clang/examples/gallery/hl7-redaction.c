// Blanks the identifying fields of the patient segment in an HL7 message.
// packet: 0200000000010200000000020800450000911234400040063bf7c0000201c6336407a0280a0f102030400000004d50182000000000000b4d53487c5e7e5c267c4c41427c48317c7c7c323032347c7c4f52555e5230317c317c507c322e350d5049447c317c7c31323334355e5e5e48317c7c46414d494c595e474956454e7c7c31393730303130317c460d4f42587c317c4e4d7c474c557c7c352e340d1c0d
// returns: 6659

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct rule {
  char segment[4];
  __u32 fields;
};
struct rule rules[4] = {{"PID", 1 << 3 | 1 << 5 | 1 << 7 | 1 << 11},
                        {"NK1", 1 << 2 | 1 << 4}};

struct delimiters {
  char field, component, repeat;
};
__u64 blanked_total;

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static __u32 fields_to_hide(const char *segment) {
  for (int i = 0; i < 4; i++)
    if (!__builtin_memcmp(rules[i].segment, segment, 3))
      return rules[i].fields;
  return 0;
}

SEC("tc")
int hl7_redaction(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  char *p = tcp_data(data, data_end, 2575), *end = data_end;
  if (!p || end - p < 9 || __builtin_memcmp(p, "\vMSH", 4))
    return 0;
  struct delimiters d = {p[4], p[5], p[6]};
  __u32 segments = 0, blanked = 0;
  for (p++; end - p >= 4 && *p != 0x1c; p++, segments++) {
    __u32 hidden = fields_to_hide(p), field = 0;
    for (; p < end && *p != '\r'; p++) {
      if (*p == d.field)
        field++;
      else if (field < 32 && hidden >> field & 1 && *p != d.component &&
               *p != d.repeat) {
        *p = *p >= '0' && *p <= '9' ? '0' : 'X';
        blanked++;
      }
    }
  }
  __sync_fetch_and_add(&blanked_total, blanked);
  return blanked << 8 | segments;
}

char LICENSE[] SEC("license") = "GPL";
