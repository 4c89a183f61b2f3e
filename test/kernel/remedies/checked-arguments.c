// Checks at run time let a helper have the null that it allows, and take one
// helper's result as another's size.
//
// RUN: %bpf-cc -mllvm -bpf-runtime-checks %s | kernel-run --from 6.1 --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char licence[] SEC("license") = "GPL";

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4);
  __type(key, int);
  __type(value, __be32[4]);
} earlier SEC(".maps");

__u8 text[64], copy[64], table[64] = {[3] = 1};
unsigned length = 4, unchecked = 3;
__be32 words[4];

SEC("tc") int allowed_null(void *ctx) {
  int key = 0;
  __be32 *old = bpf_map_lookup_elem(&earlier, &key);
  return bpf_csum_diff(old, old ? 16 : 0, words, 16, 0) + table[unchecked];
}

static long (*read_kernel)(void *, unsigned long,
                           const void *) = (void *)BPF_FUNC_probe_read_kernel;

SEC("tc") int result_as_size(struct __sk_buff *skb) {
  long result = bpf_skb_load_bytes(skb, 0, text, length);
  if (result < 0)
    return 7;
  read_kernel(copy, result, text);
  return table[unchecked];
}

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, unsigned);
  __type(value, __be32[8]);
} pairs SEC(".maps");

// Only the start of a value may be null.
SEC("tc") int untested_member(void *ctx) {
  unsigned key = unchecked - 3;
  __be32 *both = bpf_map_lookup_elem(&pairs, &key);
  return bpf_csum_diff(both + 4, 16, words, 16, 0) < 0 ? 7 : table[unchecked];
}
