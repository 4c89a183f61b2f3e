// Blanks the private values in the TXT records of multicast DNS answers that leave their network.
// packet: 0200000000010200000000020800450000a11234400040113bdcc0000201c6336407a02814e9008d0000000084000000000200000000045f697070045f746370056c6f63616c00000c0001000011940008056c61736572c00cc0270010800100001194004a09747874766572733d310f74793d4f6666696365204c617365721961646d696e75726c3d687474703a2f2f31302e302e302e392f07436f6c6f723d540d555549443d3166326533643463
// returns: 5024

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TYPE_TXT 16

static const char private_keys[][12] = {"adminurl", "uuid", "serial",
                                        "deviceid", "note"};

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u8 *skip_name(__u8 *p, __u8 *end) {
  while (p < end) {
    if (!*p)
      return p + 1;
    if (*p >= 0xc0)
      return end - p >= 2 ? p + 2 : NULL;
    if (*p > 63 || *p >= end - p)
      break;
    p += *p + 1;
  }
  return NULL;
}

static int scrub(__u8 *text, int size) {
  for (unsigned k = 0; k < sizeof(private_keys) / sizeof(*private_keys); k++) {
    const char *key = private_keys[k];
    int i = 0;
    while (key[i] && i < size && (text[i] | 0x20) == key[i])
      i++;
    if (key[i] || i == size || text[i] != '=')
      continue;
    for (int j = i + 1; j < size; j++)
      text[j] = '0';
    return size - i - 1;
  }
  return 0;
}

SEC("xdp")
int mdns_txt_scrub(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > data_end || udp->dest != bpf_htons(5353))
    return 0;
  __u8 *dns = (__u8 *)(udp + 1), *end = data_end;
  if (end - dns < 12 || !(dns[2] & 0x80))
    return 0;
  __u8 *p = dns + 12;
  for (int questions = be16(dns + 4); questions; questions--) {
    p = skip_name(p, end);
    if (!p || end - p < 4)
      return 1;
    p += 4;
  }
  int records = be16(dns + 6) + be16(dns + 8) + be16(dns + 10);
  int strings = 0, blanked = 0;
  while (records--) {
    p = skip_name(p, end);
    if (!p || end - p < 10 || be16(p + 8) > end - p - 10)
      return 1;
    __u8 *text = p + 10, *next = text + be16(p + 8);
    if (be16(p) == TYPE_TXT) {
      for (; text < next && *text < next - text; text += *text + 1) {
        blanked += scrub(text + 1, *text);
        strings++;
      }
    }
    if (blanked)
      udp->check = 0;
    p = next;
  }
  return strings * 1000 + blanked;
}

char LICENSE[] SEC("license") = "GPL";
