// Sends a header and a variable part of the packet through a ring buffer dynptr, in chunks.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 342 \
// RUN:   --packet 000102030405060708090a0b08004528014800010000401100000a0102030a0405060001000201340007000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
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

#define SNAP 1500
struct header {
  __u64 time;
  __u32 len, captured;
};
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} samples SEC(".maps");

static int copy_packet(struct xdp_md *ctx, struct bpf_dynptr *out, __u32 len) {
  char chunk[128];

  for (__u32 done = 0; done < len;) {
    __u32 n = len - done < sizeof chunk ? len - done : sizeof chunk;
    if (bpf_xdp_load_bytes(ctx, done, chunk, n) ||
        bpf_dynptr_write(out, sizeof(struct header) + done, chunk, n, 0))
      return -1;
    done += n;
  }
  return 0;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 len = bpf_xdp_get_buff_len(ctx), captured = len < SNAP ? len : SNAP;
  struct bpf_dynptr out;
  struct header *h;

  if (bpf_ringbuf_reserve_dynptr(&samples, sizeof *h + captured, 0, &out))
    goto discard;
  h = bpf_dynptr_data(&out, 0, sizeof *h);
  if (!h)
    goto discard;
  *h = (struct header){bpf_ktime_get_ns(), len, captured};
  if (copy_packet(ctx, &out, captured))
    goto discard;
  bpf_ringbuf_submit_dynptr(&out, 0);
  return captured;
discard:
  bpf_ringbuf_discard_dynptr(&out, 0);
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
