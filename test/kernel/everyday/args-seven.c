// Calls a static function that takes seven arguments and is not inlined.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 295834558

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static __noinline __u32 flow_hash(__u32 sa, __u32 da, __u32 sp, __u32 dp,
                                  __u32 proto, __u32 vlan, __u32 seed) {
  return ((((sa * 31 + da) * 31 + sp) * 31 + dp) * 31 + proto) * 31 +
         (vlan ^ seed);
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  return flow_hash(data[1], data[2], data[3], data[4], data[5], data[6],
                   data[7]) +
         flow_hash(data[9], data[8], data[7], data[6], data[5], data[4],
                   data[3]);
}

char LICENSE[] SEC("license") = "GPL";
