// Stores the name, port and lifetime that an LLDP neighbor announces.
// packet: 02000000000102000000000288cc02070402000000000204050565746833060200780a097377697463682d31320000
// returns: 500562088

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct neighbor {
  __u16 ttl;
  char port[16];
  char name[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct neighbor);
} neighbors SEC(".maps");

static void copy_string(char *to, int size, const __u8 *from, int len) {
  if (len >= size)
    len = size - 1;
  __builtin_memcpy(to, from, len);
  to[len] = 0;
}

SEC("xdp")
int lldp_neighbor(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  if (data + ETH_HLEN > end || eth->h_proto != bpf_htons(0x88cc))
    return 0;

  struct neighbor n = {};
  for (__u8 *p = data + ETH_HLEN; p + 2 <= end;) {
    int type = p[0] >> 1, len = (p[0] & 1) << 8 | p[1];
    p += 2;
    if (type == 0 || p + len > end)
      break;
    if (type == 2 && len > 1)
      copy_string(n.port, sizeof(n.port), p + 1, len - 1);
    else if (type == 3 && len == 2)
      n.ttl = p[0] << 8 | p[1];
    else if (type == 5)
      copy_string(n.name, sizeof(n.name), p, len);
    p += len;
  }

  __u32 zero = 0, hash = 0;
  bpf_map_update_elem(&neighbors, &zero, &n, BPF_ANY);
  for (int i = 0; i < sizeof(n); i++)
    hash = hash * 31 + ((__u8 *)&n)[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
