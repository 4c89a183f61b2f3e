// Builds a histogram of the gaps that the ACK frames of a decrypted QUIC packet report.
// packet: 02000000000102000000000288b5010243e819030a0205000c08030000
// returns: 34013

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct cursor {
  struct __sk_buff *skb;
  __u32 off;
  int failed;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 16);
  __type(key, __u32);
  __type(value, __u64);
} gap_sizes SEC(".maps");

static __u64 varint(struct cursor *c) {
  __u8 bytes[8];
  if (bpf_skb_load_bytes(c->skb, c->off, bytes, 1)) {
    c->failed = 1;
    return 0;
  }
  int size = 1 << (bytes[0] >> 6);
  if (bpf_skb_load_bytes(c->skb, c->off, bytes, size)) {
    c->failed = 1;
    return 0;
  }
  __u64 value = bytes[0] & 0x3f;
  for (int i = 1; i < size; i++)
    value = value << 8 | bytes[i];
  c->off += size;
  return value;
}

static void record(__u64 gap) {
  __u32 bucket = 0;
  while ((gap >>= 1) && bucket < 15)
    bucket++;
  __u64 *count = bpf_map_lookup_elem(&gap_sizes, &bucket);
  if (count)
    ++*count;
}

SEC("tc")
int quic_ack_gaps(struct __sk_buff *skb) {
  struct cursor c = {skb, ETH_HLEN, 0};
  __u64 missing = 0, acked = 0;
  while (c.off < skb->len && !c.failed) {
    __u64 type = varint(&c);
    if (type <= 1)
      continue;
    if (type > 3)
      break;
    __u64 largest = varint(&c);
    varint(&c);
    __u64 ranges = varint(&c), run = varint(&c);
    if (run > largest)
      return 1;
    __u64 smallest = largest - run;
    acked += run + 1;
    for (; ranges; ranges--) {
      __u64 gap = varint(&c);
      run = varint(&c);
      if (c.failed || gap + run + 2 > smallest)
        return 1;
      smallest -= gap + run + 2;
      missing += gap + 1;
      acked += run + 1;
      record(gap + 1);
    }
    if (type == 3)
      for (int i = 0; i < 3; i++)
        varint(&c);
  }
  return c.failed ? 1 : (acked * 1000 + missing) % 1000000007;
}

char LICENSE[] SEC("license") = "GPL";
