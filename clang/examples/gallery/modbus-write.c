// Checks a Modbus write request and applies it to a shadow of the registers.
// packet: 02000000000102000000000208004500003d1234400040063c4bc0000201c63364079c4001f6000003e8000007d0501810000000000000010000000f01100010000408000a01020304fffe
// returns: 1330163

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define REGISTERS 200

struct request {
  __be16 transaction, protocol, length;
  __u8 unit, function;
  __be16 first, count;
  __u8 bytes;
  __be16 values[];
} __attribute__((packed));

__u16 shadow[REGISTERS];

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

SEC("tc")
int modbus_write(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct request *r = tcp_payload(data, end);
  if (!r || (void *)(r + 1) > end || r->protocol || r->function != 16)
    return 0;

  __u32 first = bpf_ntohs(r->first), count = bpf_ntohs(r->count);
  if (r->bytes != count * 2 || (void *)(r + 1) + r->bytes > end)
    return 1;
  if (first + count > REGISTERS)
    return 2;
  for (__u32 i = 0; i < count; i++)
    shadow[first + i] = bpf_ntohs(r->values[i]);

  __u32 digest = r->unit;
  for (int i = 0; i < REGISTERS; i++)
    digest += shadow[i] * (i + 1);
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
