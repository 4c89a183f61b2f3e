// Screens SS7 messages in M3UA by the global title of the party that sends them.
// packet: 0200000000010200000000020800450000681234400040063c20c0000201c6336407a0280b591020304000000001501820000000000001000101000000400006000800000001021000300000010100000202030200050980030e190b12060012044477000910320b1208001204947100214365026200
// returns: 16373519

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct title {
  char digits[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct title);
  __type(value, __u8);
} partners SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static int screen(const __u8 *sccp, int size) {
  if (size < 5 || sccp[0] != 9)
    return 2;
  int at = 3 + sccp[3];
  if (at + 2 > size || !sccp[at] || at + 1 + sccp[at] > size)
    return 1;
  int stop = at + 1 + sccp[at], indicator = sccp[at + 1];
  at += 2 + (indicator & 1 ? 2 : 0) + (indicator & 2 ? 1 : 0);
  if ((indicator >> 2 & 15) != 4 || at + 3 >= stop)
    return 1;
  int count = (stop - at - 3) * 2 - ((sccp[at + 1] & 15) == 1);
  if (count > 15)
    return 1;
  struct title title = {};
  __u32 hash = 0;
  for (int i = 0; i < count; i++) {
    title.digits[i] =
        "0123456789abcdef"[sccp[at + 3 + i / 2] >> i % 2 * 4 & 15];
    hash = hash * 31 + title.digits[i];
  }
  // The longest prefix that is listed decides.
  while (count) {
    __u8 *allowed = bpf_map_lookup_elem(&partners, &title);
    if (allowed && !*allowed)
      return 1;
    if (allowed)
      break;
    title.digits[--count] = 0;
  }
  return 3 + (hash >> 4);
}

SEC("xdp")
int m3ua_screening(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(2905))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  if (end - p < 8 || p[0] != 1 || be16(p + 2) != 0x0101)
    return 0;
  for (int at = 8, total = end - p; at + 4 <= total;) {
    int size = be16(p + at + 2);
    if (size < 4 || at + size > total)
      return 1;
    if (be16(p + at) == 0x0210 && size > 16 && p[at + 12] == 3)
      return screen(p + at + 16, size - 16);
    at += (size + 3) & ~3;
  }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
