// Learns the name and cheapest link of each router from IS-IS link-state packets.
// packet: 0200000000010200000000020046fefe03831b010014010000004304b00000000000070000000000090000038906636f72652d378101cc16180000000000080000001e000000000000090000000a020100
// returns: 655878

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct system_id {
  __u8 bytes[6];
};

struct router {
  char name[32];
  __u32 sequence, links, cheapest;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct system_id);
  __type(value, struct router);
} routers SEC(".maps");

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static int read_links(const __u8 *p, __u32 len, struct router *r) {
  while (len >= 11) {
    __u32 metric = be32(p + 6) & 0xffffff, size = 11 + p[10];
    if (size > len)
      return -1;
    if (!r->links++ || metric < r->cheapest)
      r->cheapest = metric;
    p += size;
    len -= size;
  }
  return len ? -1 : 0;
}

SEC("xdp")
int isis_hostname(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *pdu = data + ETH_HLEN + 3, *end = data_end;
  if (pdu + 27 > end || pdu[-3] != 0xfe || pdu[0] != 0x83 ||
      (pdu[4] != 18 && pdu[4] != 20))
    return 0;
  struct system_id id;
  __builtin_memcpy(&id, pdu + 12, sizeof(id));
  struct router r = {.sequence = be32(pdu + 20)},
                *old = bpf_map_lookup_elem(&routers, &id);
  if (old && old->sequence >= r.sequence)
    return 1;

  for (__u8 *tlv = pdu + 27; tlv + 2 <= end; tlv += 2 + tlv[1]) {
    __u32 len = tlv[1];
    if (tlv + 2 + len > end)
      return 2;
    if (tlv[0] == 137) {
      if (len >= sizeof(r.name))
        len = sizeof(r.name) - 1;
      __builtin_memcpy(r.name, tlv + 2, len);
    } else if (tlv[0] == 22 && read_links(tlv + 2, len, &r))
      return 2;
  }
  bpf_map_update_elem(&routers, &id, &r, BPF_ANY);
  return (r.cheapest << 16 | r.links << 8 | __builtin_strlen(r.name)) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
