// Repairs single-bit errors in radio words protected by an extended Hamming code.
// packet: 0200000000010200000000020800450000281234400040113c55c0000201c63364079c40125c00140000ffff004f00ff1133ff015555
// returns: 312672514

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum outcome { CLEAN, REPAIRED, LOST };

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 3);
  __type(key, __u32);
  __type(value, __u64);
} outcomes SEC(".maps");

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

static enum outcome repair(__u16 *word) {
  __u32 syndrome = 0;
  for (int bit = 1; bit < 16; bit++)
    if (*word >> bit & 1)
      syndrome ^= bit;
  if (__builtin_parity(*word)) {
    *word ^= 1 << syndrome;
    return REPAIRED;
  }
  return syndrome ? LOST : CLEAN;
}

static __u16 payload_of(__u16 word) {
  __u16 value = 0;
  for (int bit = 15; bit > 2; bit--)
    if (bit & (bit - 1))
      value = value << 1 | (word >> bit & 1);
  return value;
}

SEC("xdp")
int hamming_repair(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __be16 *words = (__be16 *)udp_data(data, data_end, 4700);
  if (!words)
    return 0;
  __u32 count = (data_end - (void *)words) / 2, sum = 0, tally[3] = {};
  if (count > 64)
    return 1;
  for (__u32 i = 0; i < count; i++) {
    __u16 word = bpf_ntohs(words[i]);
    enum outcome o = repair(&word);
    tally[o]++;
    if (o == REPAIRED)
      words[i] = bpf_htons(word);
    if (o != LOST)
      sum += payload_of(word);
  }
  for (__u32 o = 0; o < 3; o++) {
    __u32 key = o;
    __u64 *total = bpf_map_lookup_elem(&outcomes, &key);
    if (total)
      *total += tally[o];
  }
  if (tally[REPAIRED])
    ((struct udphdr *)words - 1)->check = 0;
  return (sum & 0x7fff) << 16 | tally[LOST] << 8 | tally[REPAIRED];
}

char LICENSE[] SEC("license") = "GPL";
