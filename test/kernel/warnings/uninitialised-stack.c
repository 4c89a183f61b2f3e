// Sends a struct with a member that was never set.
//
// RUN: %warns
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <bpf/bpf_helpers.h>

struct event {
  __u32 addr, len;
};
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

SEC("xdp")
int prog(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  struct iphdr *ip = data + sizeof(struct ethhdr);

  if ((void *)(ip + 1) > end)
    return XDP_PASS;
  struct event e;
  e.addr = ip->saddr;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'e.len' is never set, and is sent to user space
  bpf_ringbuf_output(&events, &e, sizeof e, 0);
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
