// Removes the private members of a baggage header in place before a request leaves the mesh.
// packet: 0200000000010200000000020800450000841234400040063c04c0000201c6336407a028005000001000000020005018200000000000474554202f20485454502f312e310d0a626167676167653a20726567696f6e3d65752c20696e7465726e616c2e757365723d343731313b74746c3d332c20746965723d676f6c642c696e7465726e616c2e64656275673d310d0a0d0a
// returns: 2019

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

// Returns what follows the word, if the text starts with it.
static __u8 *after(__u8 *p, __u8 *end, const char *word) {
  for (; *word; word++, p++)
    if (p >= end || *p != *word)
      return NULL;
  return p;
}

static __u8 *find(__u8 *p, __u8 *end, __u8 c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static __u32 sum_bytes(const __u8 *base, const __u8 *p, const __u8 *end) {
  __u32 sum = 0;
  for (; p < end; p++)
    sum += (p - base) % 2 ? *p : *p << 8;
  return sum;
}

static __u16 fold(__u32 sum) {
  while (sum > 0xffff)
    sum = (sum >> 16) + (sum & 0xffff);
  return sum;
}

SEC("xdp")
int baggage_filter(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->doff < 5 || tcp->dest != bpf_htons(80))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (p >= end)
    return 0;
  __u8 *value;
  while (!(value = after(p, end, "\r\nbaggage:")))
    if (++p == end)
      return 0;
  __u8 *stop = find(value, end, '\r');
  if (stop == end)
    return 1;
  __u16 before = fold(sum_bytes((__u8 *)tcp, value, stop));
  __u8 *out = value;
  int removed = 0;
  for (__u8 *in = value; in < stop; in++) {
    while (in < stop && *in == ' ')
      in++;
    __u8 *comma = find(in, stop, ',');
    if (after(in, comma, "internal."))
      removed++;
    else if (in < comma) {
      if (out > value)
        *out++ = ',';
      while (in < comma)
        *out++ = *in++;
    }
    in = comma;
  }
  int kept = out - value;
  while (out < stop)
    *out++ = ' ';
  __u16 now = fold(sum_bytes((__u8 *)tcp, value, stop));
  tcp->check = bpf_htons(
      (__u16)~fold((__u16)~bpf_ntohs(tcp->check) + (__u16)~before + now));
  return removed * 1000 + kept;
}

char LICENSE[] SEC("license") = "GPL";
