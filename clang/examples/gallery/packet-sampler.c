// Sends the start of every Nth packet to a ring buffer, as a capture tool does.
// packet: 0200000000010200000000020800450000e41234400040063ba4c0000201c6336407a0281f90102030400000004d5018200000000000202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9fa0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebfc0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadb
// returns: 833970645

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#define MAX_SNAP 256

struct sample {
  __u64 time;
  __u32 wire_len, captured;
  __u8 bytes[MAX_SNAP];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} samples SEC(".maps");

__u32 one_in = 10, snap_len = 128;
__u64 packets, lost;

SEC("xdp")
int packet_sampler(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 rate = one_in;
  if (rate == 0 || __sync_fetch_and_add(&packets, 1) % rate)
    return 0;

  struct sample *s = bpf_ringbuf_reserve(&samples, sizeof(*s), 0);
  if (!s) {
    __sync_fetch_and_add(&lost, 1);
    return 1;
  }
  __u32 len = data_end - data, want = snap_len;
  if (want > MAX_SNAP)
    want = MAX_SNAP;
  s->time = bpf_ktime_get_ns();
  s->wire_len = len;
  s->captured = len < want ? len : want;
  __builtin_memcpy(s->bytes, data, s->captured);
  __builtin_memset(s->bytes + s->captured, 0, MAX_SNAP - s->captured);

  __u32 result = s->wire_len;
  for (int i = 0; i < MAX_SNAP; i++)
    result = result * 33 + s->bytes[i];
  bpf_ringbuf_submit(s, 0);
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
