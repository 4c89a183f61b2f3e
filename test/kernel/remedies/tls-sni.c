// Finds the server name in a TLS ClientHello and copies it to a key.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 212 \
// RUN:   --packet 000102030405060708090a0b08004528007c00010000400600000a0102030a04050610e101bb0000000100000002501803e70007000016030100000100000003030000000000000000000000000000000000000000000000000000000000000000046162636400041301130201000020000a0002001d00000010000e00000b6578616d706c652e636f6d
#include <stdbool.h>
#include <stddef.h>
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

struct sni {
  char host[64];
};
struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct sni);
  __type(value, __u32);
} denied SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static int find_sni(const __u8 *p, const __u8 *end, struct sni *out) {
  if (end - p < 44 || p[0] != 0x16 || p[5] != 1)
    return -1;
  p += 43;
  p += 1 + p[0]; /* session id */
  if (p + 2 > end)
    return -1;
  p += 2 + be16(p); /* cipher suites */
  if (p + 1 > end)
    return -1;
  p += 1 + p[0]; /* compression methods */
  if (p + 2 > end)
    return -1;
  p += 2;
  for (int i = 0; i < 32 && p + 4 <= end; i++) {
    __u16 type = be16(p), len = be16(p + 2);
    p += 4;
    if (len > end - p)
      return -1;
    if (type == 0) {
      if (len < 5)
        return -1;
      __u16 n = be16(p + 3);
      if (n > len - 5 || n >= sizeof out->host)
        return -1;
      __builtin_memcpy(out->host, p + 5, n);
      return n;
    }
    p += len;
  }
  return -1;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  struct sni sni = {};

  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP)
    return XDP_PASS;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end || tcp->dest != bpf_htons(443))
    return XDP_PASS;
  int n = find_sni((__u8 *)tcp + tcp->doff * 4, end, &sni);
  if (n < 0)
    return XDP_PASS;
  return bpf_map_lookup_elem(&denied, &sni) ? XDP_DROP : 100 + n + sni.host[0];
}

char LICENSE[] SEC("license") = "GPL";
