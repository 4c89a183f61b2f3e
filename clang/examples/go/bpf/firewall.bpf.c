// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An XDP program that drops UDP datagrams whose payload starts with some text.

#include <arpa/inet.h>
#include <assert.h>
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <string.h>

#include <bpf/bpf_helpers.h>

// The kernel's struct xdp_md has these fields the other way round. With CO-RE
// that does not matter: the loader finds their offsets in the kernel's BTF.
struct xdp_md___local {
  __u32 data_end;
  __u32 data;
} __attribute__((preserve_access_index));

struct headers {
  struct ethhdr ethernet;
  struct iphdr ip;
  struct udphdr udp;
} __attribute__((packed));

struct totals {
  __u64 packets, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u16);
  __type(value, struct totals);
} dropped_by_port SEC(".maps");

// Go sets this before loading,
const volatile __u32 prefix_length = 0;
// and this at any time.
char prefix[16];

SEC("xdp")
int firewall(struct xdp_md___local *ctx) {
  void *start = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;

  struct headers *headers = start;
  void *payload = headers + 1;
  if (payload + sizeof prefix > end ||
      headers->ethernet.h_proto != htons(ETH_P_IP) || headers->ip.ihl != 5 ||
      headers->ip.protocol != IPPROTO_UDP)
    return XDP_PASS;

  __u32 length = prefix_length;
  assert(length <= sizeof prefix);
  if (memcmp(payload, prefix, length))
    return XDP_PASS;

  __u16 port = ntohs(headers->udp.dest);
  bpf_map_update_elem(&dropped_by_port, &port, &(struct totals){0},
                      BPF_NOEXIST);
  struct totals *totals = bpf_map_lookup_elem(&dropped_by_port, &port);
  if (totals) {
    __sync_fetch_and_add(&totals->packets, 1);
    __sync_fetch_and_add(&totals->bytes, end - start);
  }
  return XDP_DROP;
}

char LICENSE[] SEC("license") = "Apache-2.0 WITH LLVM-exception";
