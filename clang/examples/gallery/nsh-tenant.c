// Strips the network service header at the end of a chain and bills the tenant named in its metadata.
// packet: 020000000001020000000002894f0fc9020300002afd00f60703aabbcc0000f60104000004d200f6020801020304050607080200000000010200000000020800450000211234400040113c5cc0000201c6336407a0280035000d00007175657279
// returns: 20218415

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ETH_P_SERVICE 0x894f
#define CLASS_LOCAL 0x00f6
#define TYPE_TENANT 1
#define NEXT_ETHERNET 3

struct account {
  __u32 path;
  __u32 tenant;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, struct account);
  __type(value, __u64);
} usage SEC(".maps");

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

SEC("xdp")
int nsh_tenant(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  __u8 *nsh = (__u8 *)(eth + 1);
  if ((void *)(nsh + 8) > data_end || eth->h_proto != bpf_htons(ETH_P_SERVICE))
    return 0;
  int length = (nsh[1] & 0x3f) * 4;
  if (nsh[0] >> 6 || (nsh[2] & 0xf) != 2 || nsh[3] != NEXT_ETHERNET ||
      length < 8 || (void *)(nsh + length + ETH_HLEN) > data_end)
    return 1;

  struct account account = {.path = be32(nsh + 4) >> 8};
  int skipped = 0;
  for (int at = 8; at < length;) {
    __u8 *tlv = nsh + at;
    int size = tlv[3] & 0x7f;
    at += 4 + (size + 3) / 4 * 4;
    if (at > length)
      return 1;
    if ((tlv[0] << 8 | tlv[1]) == CLASS_LOCAL && tlv[2] == TYPE_TENANT &&
        size == 4)
      account.tenant = be32(tlv + 4);
    else
      skipped++;
  }

  if (bpf_xdp_adjust_head(ctx, ETH_HLEN + length))
    return 1;
  __u64 bytes = bpf_xdp_get_buff_len(ctx);
  __u64 *total = bpf_map_lookup_elem(&usage, &account);
  if (total)
    __sync_fetch_and_add(total, bytes);
  else
    bpf_map_update_elem(&usage, &account, &bytes, BPF_NOEXIST);
  return (account.tenant & 0xffff) << 14 | skipped << 8 | (bytes & 0xff);
}

char LICENSE[] SEC("license") = "GPL";
