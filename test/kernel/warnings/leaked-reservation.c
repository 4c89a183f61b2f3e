// Returns early without submitting or discarding a reservation.
//
// RUN: %warns
// RUN: %rejected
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

  struct event *e = bpf_ringbuf_reserve(&events, sizeof *e, 0);
  if (!e)
    return XDP_PASS;
  if ((void *)(ip + 1) > end)
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: note: the program leaves here
    return XDP_PASS;
  *e = (struct event){ip->saddr, ip->tot_len};
  bpf_ringbuf_submit(e, 0);
  return XDP_PASS;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: a reference is still held at the end of 'prog'
}

char LICENSE[] SEC("license") = "GPL";
