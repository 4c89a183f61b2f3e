// Checksums a payload whose length comes from the packet, after checking start + length against the end.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.1 --returns 10782
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 34 > end)
    return 0;
  __u32 len = data[24] & ~3;
  __u8 *payload = data + 34;
  if (len == 0 || payload + len > end)
    return 1;
  __u32 sum = bpf_csum_diff(0, 0, (__be32 *)payload, len, 0);
  sum = (sum & 0xffff) + (sum >> 16);
  return (sum & 0xffff) + (sum >> 16);
}

char LICENSE[] SEC("license") = "GPL";
