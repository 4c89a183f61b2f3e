// Follows pointers in a constant table of descriptors to one of several
// global counters.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 201

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u32 tcp_count = 100, udp_count = 200;
static const struct {
  __u8 proto;
  __u32 *counter;
} kinds[] = {{6, &tcp_count}, {17, &udp_count}};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  return ++*kinds[data[3] & 1].counter;
}

char LICENSE[] SEC("license") = "GPL";
