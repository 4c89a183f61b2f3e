// Adds to an array member of an optional map value inside a loop that also
// calls a helper.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 190
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 190
// The newest kernel knows that this lookup cannot fail.
// RUN: %bpf-cc %s -mllvm -bpf-verify=off -mllvm -bpf-disable-repair=null \
// RUN:   | kernel-run --kernel 5.10,6.1,6.12 --rejected map_value_or_null

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct hist {
  __u64 total;
  __u32 bin[4];
};
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct hist);
} hists SEC(".maps");

SEC("tc")
int prog(struct __sk_buff *ctx) {
  __u32 key = 0;
  struct hist *h = bpf_map_lookup_elem(&hists, &key);
  __u8 b = 0;
  for (int i = 0; i < 40; i++) {
    if (bpf_skb_load_bytes(ctx, i, &b, 1))
      break;
    if (!h)
      continue;
    h->bin[b & 3] += b;
  }
  return h ? h->bin[1] : 1;
}

char LICENSE[] SEC("license") = "GPL";
