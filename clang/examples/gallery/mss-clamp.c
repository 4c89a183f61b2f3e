// Lowers the maximum segment size of a SYN to what the path to its target carries.
// packet: 0200000000010200000000020800450000341234400040063c54c0000201c6336407a02801bb102030400000004d8002200000000000010303070402020405b40101
// returns: 90439760

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define DEFAULT_MTU 1420

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __be32);
  __type(value, __u32);
} path_mtu SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static void replace_word(__sum16 *check, __u16 from, __u16 to) {
  __u32 sum = (__u16)~bpf_ntohs(*check) + (__u16)~from + to;
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  *check = bpf_htons(~sum);
}

SEC("xdp")
int mss_clamp(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || !tcp->syn)
    return 0;
  __u8 *option = (__u8 *)(tcp + 1), *end = (__u8 *)tcp + tcp->doff * 4;
  if ((void *)end > data_end)
    return 1;
  __be32 target = ip->daddr;
  __u32 *mtu = bpf_map_lookup_elem(&path_mtu, &target);
  __u16 limit = (mtu && *mtu >= 576 ? *mtu : DEFAULT_MTU) - 40;

  while (option < end && *option) {
    if (*option == 1) {
      option++;
      continue;
    }
    if (end - option < 2 || option[1] < 2 || option[1] > end - option)
      return 1;
    if (option[0] == 2 && option[1] == 4) {
      __u16 mss = be16(option + 2);
      if (mss <= limit)
        return 2;
      option[2] = limit >> 8;
      option[3] = limit;
      if ((option - (__u8 *)tcp) % 2)
        replace_word(&tcp->check, __builtin_bswap16(mss),
                     __builtin_bswap16(limit));
      else
        replace_word(&tcp->check, mss, limit);
      return (limit & 0x7fff) << 16 | bpf_ntohs(tcp->check);
    }
    option += option[1];
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
