// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An XDP program that counts IPv4 traffic by protocol, and drops TCP segments
// for one port.

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

// The kernel's struct xdp_md has these fields the other way round. With CO-RE
// that does not matter: libbpf finds their offsets when it loads the program.
struct xdp_md___local {
  __u32 data_end;
  __u32 data;
} __attribute__((preserve_access_index));

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 256);
  __type(key, __u32);
  __type(value, __u64);
} bytes_by_protocol SEC(".maps");

// A loader may change this, even while the program runs.
__u16 blocked_port = 23;
__u64 tcp_bytes;

// Returns the protocol's new total.
static __noinline __u64 count(__u32 protocol, __u64 bytes) {
  __u64 *total = bpf_map_lookup_elem(&bytes_by_protocol, &protocol);
  return total ? __sync_add_and_fetch(total, bytes) : 0;
}

SEC("xdp")
int firewall(struct xdp_md___local *ctx) {
  void *start = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;

  struct ethhdr *ethernet = start;
  struct iphdr *ip = (void *)(ethernet + 1);
  if ((void *)(ip + 1) > end || ethernet->h_proto != bpf_htons(ETH_P_IP))
    return XDP_PASS;

  __u64 total = count(ip->protocol, end - start);
  if (ip->protocol != IPPROTO_TCP)
    return XDP_PASS;
  tcp_bytes = total;

  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end)
    return XDP_PASS;
  return bpf_ntohs(tcp->dest) == blocked_port ? XDP_DROP : XDP_PASS;
}

char LICENSE[] SEC("license") = "Apache-2.0 WITH LLVM-exception";
