// Code gets its remedies though it follows the use of something that another
// object defines.
//
// RUN: %bpf-cc %s > %t.main.o
// RUN: %bpf-cc -DOTHER %s > %t.other.o
// RUN: bpf-link %t.main.o %t.other.o -o %t.o
// RUN: kernel-run --from 6.1 --returns 63 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct counts {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, long);
};

#ifdef OTHER
struct counts counts SEC(".maps");
int is_on = 1;

__noinline int get_skip(int *skip) {
  if (skip)
    *skip = 1;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
#else
extern struct counts counts SEC(".maps");
extern int is_on;
extern int get_skip(int *skip);

static __always_inline int last_byte(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 2 > end || data + data[1] + 62 >= end)
    return 1;
  return end[-1];
}

SEC("xdp") int after_variable(struct xdp_md *ctx) {
  return is_on ? last_byte(ctx) : 0;
}

SEC("xdp") int after_lookup(struct xdp_md *ctx) {
  int key = 0;
  long *count = bpf_map_lookup_elem(&counts, &key);
  return count && ++*count ? last_byte(ctx) : 0;
}

SEC("xdp") int after_call(struct xdp_md *ctx) {
  int skip = 0;
  return !get_skip(&skip) && skip ? last_byte(ctx) : 0;
}
#endif
