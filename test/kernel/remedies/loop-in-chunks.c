// Reads up to 1500 bytes in chunks of 128.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 64
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 len = bpf_xdp_get_buff_len(ctx), sum = 0;
  char chunk[128];
  if (len > 1500)
    len = 1500;
  for (__u32 done = 0; done < len;) {
    __u32 n = len - done < sizeof chunk ? len - done : sizeof chunk;
    if (bpf_xdp_load_bytes(ctx, done, chunk, n))
      return 0;
    sum += n;
    done += n;
  }
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
