// A repair restores only a bound that the program has, so these stay rejected.
//
// RUN: %bpf-cc %s > %t.o
// RUN: kernel-run --program unchecked --rejected 'unbounded|outside' %t.o
// RUN: kernel-run --program off_by_one --rejected 'unbounded|outside' %t.o
// RUN: kernel-run --program negative --rejected 'negative|out of bounds|unbounded' %t.o
// RUN: kernel-run --program wide_remainder --rejected 'unbounded|outside' %t.o
// RUN: kernel-run --program empty_read --rejected 'zero-sized' %t.o
// RUN: kernel-run --program short_check --rejected 'invalid access to packet' %t.o
// RUN: kernel-run --program wrong_null --rejected 'map_value_or_null' %t.o
// RUN: kernel-run --program any_field --rejected 'ctx' %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4);
  __type(key, __u32);
  __type(value, __u64[2]);
} pairs SEC(".maps");

const volatile __u32 table[10] = {1};
__u32 input;

SEC("tc") int unchecked(void *ctx) { return table[input]; }

SEC("tc") int off_by_one(void *ctx) {
  __u32 i = input;
  return i >= 5 && i <= 10 ? table[i] : 0;
}

SEC("tc") int negative(void *ctx) {
  int i = input;
  return i < 10 ? table[i] : 0;
}

SEC("tc") int wide_remainder(void *ctx) { return table[input % 11]; }

SEC("tc") int empty_read(struct __sk_buff *ctx) {
  char buffer[8];
  return bpf_skb_load_bytes(ctx, 0, buffer, input % 8);
}

SEC("tc") int short_check(struct __sk_buff *ctx) {
  __u8 *p = (__u8 *)(long)ctx->data + (input & 15);
  return p + 2 > (__u8 *)(long)ctx->data_end ? 0 : p[2];
}

SEC("tc") int wrong_null(void *ctx) {
  __u32 one = 1, two = 2;
  __u64 *first = bpf_map_lookup_elem(&pairs, &one);
  __u64 *second = bpf_map_lookup_elem(&pairs, &two);
  return first ? second[1] : 0;
}

SEC("tc") int any_field(struct __sk_buff *ctx) { return ctx->cb[input]; }

char LICENSE[] SEC("license") = "GPL";
