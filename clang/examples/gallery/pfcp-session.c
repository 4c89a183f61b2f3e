// Installs the tunnel endpoints of a PFCP session establishment request.
// packet: 02000000000102000000000208004500006c1234400040113c11c0000201c63364079c40226500580000213200500000000000000000000001000001001c0038000200010002001200140001000015000901000005010a0000010001001c0038000200020002001200140001000015000901000005020a000001
// returns: 328194

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { CREATE_PDR = 1, PDI = 2, F_TEID = 21, PDR_ID = 56 };

struct span {
  const __u8 *start, *end;
};

struct rule {
  __u32 id, address;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, struct rule);
} tunnels SEC(".maps");

static __u8 *udp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_UDP ||
      ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + 4 * ip->ihl;
  if ((void *)(udp + 1) > data_end || bpf_ntohs(udp->dest) != port)
    return NULL;
  return (__u8 *)(udp + 1);
}

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

// Finds the next element of a type, and moves the list past it.
static bool find(struct span *list, __u16 type, struct span *value) {
  while (list->end - list->start >= 4) {
    const __u8 *ie = list->start;
    __u16 len = be16(ie + 2);
    if (len > list->end - ie - 4)
      break;
    list->start = ie + 4 + len;
    if (be16(ie) == type) {
      value->start = ie + 4;
      value->end = list->start;
      return true;
    }
  }
  return false;
}

SEC("xdp")
int pfcp_session(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = udp_data(data, data_end, 8805);
  if (!p || (void *)(p + 16) > data_end || p[0] != 0x21 || p[1] != 50)
    return 0;
  struct span message = {p + 16, data_end}, pdr;
  __u32 installed = 0, last = 0;
  while (find(&message, CREATE_PDR, &pdr)) {
    struct span again = pdr, id, pdi, teid;
    if (!find(&again, PDR_ID, &id) || id.end - id.start != 2)
      return 1;
    if (!find(&pdr, PDI, &pdi) || !find(&pdi, F_TEID, &teid) ||
        teid.end - teid.start < 9 || !(teid.start[0] & 1))
      continue;
    struct rule rule = {be16(id.start), be32(teid.start + 5)};
    last = be32(teid.start + 1);
    if (!bpf_map_update_elem(&tunnels, &last, &rule, BPF_ANY))
      installed++;
  }
  return (last & 0xffff) << 8 | installed;
}

char LICENSE[] SEC("license") = "GPL";
