// Compresses a series of gauge readings into zigzag varints of their differences.
// packet: 02000000000102000000000288b50c000000e8030000eb030000e9030000de030000dc050000db05000090eefeff9aeefeff00000000050000000500000000000020
// returns: 5996

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_SAMPLES 32

struct series {
  __u32 count;
  __s32 values[MAX_SAMPLES];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} compressed SEC(".maps");

static __u8 *put_varint(__u8 *out, __u32 value) {
  while (value >= 0x80) {
    *out++ = value | 0x80;
    value >>= 7;
  }
  *out++ = value;
  return out;
}

static __u32 zigzag(__u32 difference) {
  return difference << 1 ^ -(difference >> 31);
}

SEC("tc")
int delta_samples(struct __sk_buff *skb) {
  struct series s;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &s.count, sizeof(s.count)) ||
      !s.count || s.count > MAX_SAMPLES ||
      bpf_skb_load_bytes(skb, ETH_HLEN + sizeof(s.count), s.values,
                         s.count * sizeof(s.values[0])))
    return 0;

  // A 32-bit number takes at most five bytes.
  __u8 packed[1 + MAX_SAMPLES * 5];
  __u8 *out = put_varint(packed, s.count);
  __u32 previous = 0;
  for (__u32 i = 0; i < s.count; i++) {
    out = put_varint(out, zigzag(s.values[i] - previous));
    previous = s.values[i];
  }
  int size = out - packed;
  bpf_ringbuf_output(&compressed, packed, size, 0);
  __u8 parity = 0;
  for (int i = 0; i < size; i++)
    parity ^= packed[i];
  return size << 8 | parity;
}

char LICENSE[] SEC("license") = "GPL";
