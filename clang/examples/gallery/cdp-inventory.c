// Records the device name, port and native VLAN that a CDP frame announces.
// packet: 0200000000010200000000020045aaaa0300000c200002b4000000010012636f72652d73772d30322e6c6162000300194769676162697445746865726e6574312f302f31340004000800000028000a00060078
// returns: 492878

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { DEVICE_ID = 1, PORT_ID = 3, CAPABILITIES = 4, NATIVE_VLAN = 10 };

struct neighbor {
  char device[40], port[32];
  __u32 capabilities;
  __u16 vlan, hold_time;
};

struct mac {
  __u8 bytes[ETH_ALEN];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, struct mac);
  __type(value, struct neighbor);
} neighbors SEC(".maps");

static const __u8 snap[] = {0xaa, 0xaa, 3, 0, 0, 0x0c, 0x20, 0};

static void load_text(struct __sk_buff *skb, __u32 offset, __u32 len, char *out,
                      __u32 size) {
  if (len >= size)
    len = size - 1;
  if (len)
    bpf_skb_load_bytes(skb, offset, out, len);
  out[len] = 0;
}

SEC("tc")
int cdp_inventory(struct __sk_buff *skb) {
  struct {
    struct ethhdr eth;
    __u8 snap[8], version, ttl;
    __be16 check;
  } head;
  if (bpf_skb_load_bytes(skb, 0, &head, sizeof(head)) ||
      __builtin_memcmp(head.snap, snap, sizeof(snap)))
    return 0;

  struct neighbor n = {.hold_time = head.ttl};
  __u32 offset = sizeof(head);
  while (offset + 4 <= skb->len) {
    __be16 tlv[2];
    if (bpf_skb_load_bytes(skb, offset, tlv, sizeof(tlv)))
      return 1;
    __u32 len = bpf_ntohs(tlv[1]);
    if (len < 4 || offset + len > skb->len)
      return 1;
    switch (bpf_ntohs(tlv[0])) {
    case DEVICE_ID:
      load_text(skb, offset + 4, len - 4, n.device, sizeof(n.device));
      break;
    case PORT_ID:
      load_text(skb, offset + 4, len - 4, n.port, sizeof(n.port));
      break;
    case CAPABILITIES:
      if (len == 8)
        bpf_skb_load_bytes(skb, offset + 4, &n.capabilities, 4);
      break;
    case NATIVE_VLAN:
      if (len == 6)
        bpf_skb_load_bytes(skb, offset + 4, &n.vlan, 2);
      break;
    }
    offset += len;
  }
  if (!n.device[0])
    return 2;
  n.vlan = bpf_ntohs(n.vlan);
  n.capabilities = bpf_ntohl(n.capabilities);
  bpf_map_update_elem(&neighbors, head.eth.h_source, &n, BPF_ANY);
  return n.vlan << 12 | __builtin_strlen(n.port) << 6 |
         __builtin_strlen(n.device);
}

char LICENSE[] SEC("license") = "GPL";
