// Checks the memory areas that an S7 read request touches against permitted windows.
// packet: 02000000000102000000000208004500005f1234400040063c29c0000201c6336407a0280066102030400000004d50182000000000000300003702f080320100000001002600000403120a1002000a000184000000120a10040008000284000320120a100600040002840007d0
// returns: 6657

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct item {
  __u8 tag, length, syntax, transport;
  __be16 count, block;
  __u8 area, address[3];
};

struct window {
  __u16 block, first, last;
};
struct window windows[8] = {{1, 0, 63}, {2, 64, 255}};
__u32 window_count = 2;

static const __u8 element_size[] = {0, 1, 1, 1, 2, 2, 4, 4, 4};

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

static bool permitted(__u16 block, __u32 first, __u32 last) {
  for (__u32 i = 0; i < window_count && i < 8; i++)
    if (windows[i].block == block && first >= windows[i].first &&
        last <= windows[i].last)
      return true;
  return false;
}

SEC("xdp")
int s7_variables(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = tcp_data(data, data_end, 102), *end = data_end;
  if (!p || p + 5 > end || p[0] != 3)
    return 0;
  __u8 *header = p + 5 + p[4];
  if (header + 12 > end || header[0] != 0x32 || header[1] != 1 ||
      header[10] != 4)
    return 0;
  __u32 count = header[11], bytes = 0, refused = 0;
  struct item *items = (void *)(header + 12);
  if ((void *)(items + count) > data_end)
    return 1;
  for (__u32 i = 0; i < count; i++) {
    struct item *it = &items[i];
    if (it->tag != 0x12 || it->transport >= sizeof(element_size))
      return 1;
    __u32 size = element_size[it->transport] * bpf_ntohs(it->count),
          first =
              (it->address[0] << 16 | it->address[1] << 8 | it->address[2]) / 8;
    if (size && it->area == 0x84 &&
        permitted(bpf_ntohs(it->block), first, first + size - 1))
      bytes += size;
    else
      refused++;
  }
  return bytes << 8 | refused;
}

char LICENSE[] SEC("license") = "GPL";
