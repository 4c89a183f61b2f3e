// Learns an IPFIX template and uses it to sum the octets of data records.
// packet: 0200000000010200000000020800450000561234400040113c27c0000201c63364079c40128300420000000a0046000000000000000000000000000200140100000300080004000400010001000401000016c000020106000005dcc00002021100012345
// returns: 76065

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_FIELDS 16

struct template {
  __u16 id, count;
  __u16 element[MAX_FIELDS], size[MAX_FIELDS];
} learned;

static __u8 *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return (__u8 *)(udp + 1);
}

static __u64 number(const __u8 *p, int size) {
  __u64 value = 0;
  while (size--)
    value = value << 8 | *p++;
  return value;
}

static __u64 sum_octets(const struct template *t, const __u8 *p, int len) {
  __u64 sum = 0;
  if (t->count == 0 || t->count > MAX_FIELDS)
    return 0;
  for (;;) {
    for (int i = 0; i < t->count; i++) {
      int size = t->size[i];
      if (size == 0 || size > len)
        return sum;
      if (t->element[i] == 1)
        sum += number(p, size);
      p += size;
      len -= size;
    }
  }
}

SEC("xdp")
int ipfix_template(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *set = udp_payload(data, end, 4739);
  if (!set || end - set < 16 || number(set, 2) != 10)
    return 0;

  __u64 octets = 0;
  int len;
  for (set += 16; end - set >= 4; set += len) {
    int id = number(set, 2);
    len = number(set + 2, 2);
    if (len < 4 || len > end - set)
      return 1;
    if (id == 2 && len >= 8) {
      int count = number(set + 6, 2);
      if (count > MAX_FIELDS || 8 + 4 * count > len)
        return 2;
      learned.id = number(set + 4, 2);
      learned.count = count;
      for (int i = 0; i < count; i++) {
        learned.element[i] = number(set + 8 + 4 * i, 2);
        learned.size[i] = number(set + 10 + 4 * i, 2);
      }
    } else if (id == learned.id) {
      octets += sum_octets(&learned, set + 4, len - 4);
    }
  }
  return octets & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
