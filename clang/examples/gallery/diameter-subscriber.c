// Finds the subscriber number inside a grouped attribute of Diameter.
// packet: 0200000000010200000000020800450000741234400040063c14c0000201c63364079c400f1c000003e8000007d050181000000000000100004c80000110000000040000000000000000000001074000000d67773b3137000000000001bb40000028000001c24000000c00000000000001bc40000013313535353031303031323300
// returns: 517714594

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SUBSCRIPTION_ID 443
#define SUBSCRIPTION_DATA 444

struct avp {
  __be32 code, flags_and_length;
};

static void *tcp_payload(void *data, void *end) {
  struct iphdr *ip = data + ETH_HLEN;
  if ((void *)(ip + 1) > end || ip->version != 4 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end)
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

static const void *find_avp(const void *p, __u32 size, __u32 code,
                            __u32 *found_size) {
  __u32 off = 0;
  while (off + sizeof(struct avp) <= size) {
    const struct avp *a = p + off;
    __u32 word = bpf_ntohl(a->flags_and_length);
    __u32 len = word & 0xffffff, head = word >> 31 ? 12 : 8;
    if (len < head || len > size - off)
      break;
    if (bpf_ntohl(a->code) == code) {
      *found_size = len - head;
      return p + off + head;
    }
    off += (len + 3) & ~3;
  }
  return NULL;
}

SEC("tc")
int diameter_subscriber(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  __u8 *msg = tcp_payload(data, end);
  if (!msg || (void *)msg + 20 > end || msg[0] != 1)
    return 0;

  __u32 size = end - (void *)msg - 20;
  const void *group = find_avp(msg + 20, size, SUBSCRIPTION_ID, &size);
  if (!group)
    return 1;
  const char *digits = find_avp(group, size, SUBSCRIPTION_DATA, &size);
  if (!digits)
    return 2;

  __u64 subscriber = 0;
  for (__u32 i = 0; i < size; i++)
    subscriber = subscriber * 10 + (digits[i] - '0');
  return subscriber % 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
