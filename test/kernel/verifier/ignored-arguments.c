// The optimizer passes poison for what a global function does not use, but the
// verifier checks every argument.
//
// RUN: %bpf-cc %s | kernel-run --from 5.12 --returns 8
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --from 5.12 --returns 8
// RUN: %bpf-cc -DTRACING %s | kernel-run --from 6.12

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

int four = 4;

__noinline int twice(struct __sk_buff *skb, int unused, int *result, int x) {
  return 2 * x;
}

SEC("tc") int prog(struct __sk_buff *skb) {
  int result = bpf_get_prandom_u32();
  return twice(skb, result, &result, four);
}

__noinline int outer(struct __sk_buff *skb) {
  return twice(skb, 0, 0, four) - 1;
}

SEC("tc") int through_another(struct __sk_buff *skb) {
  four |= bpf_get_prandom_u32() & 4;
  return outer(skb) + 1;
}

struct sample {
  long words[3];
};

__noinline int ignore(const struct sample *sample) { return four; }

static __noinline int copy_first(struct sample *remote) {
  struct sample copy;
  bpf_probe_read_kernel(&copy, sizeof(copy), remote);
  return ignore(&copy) + (copy.words[0] == 1) * four;
}

SEC("tc") int beside_number(struct __sk_buff *skb) {
  return 4 + copy_first((void *)(long)skb->mark);
}

#ifdef TRACING
struct pt_regs {
  long r15;
};

__noinline int by_type(const struct pt_regs *regs) { return four; }
__noinline int by_name(struct bpf_raw_tracepoint_args *args) { return four; }
__noinline int by_tag(__u64 *args __attribute__((btf_decl_tag("arg:ctx")))) {
  return four;
}

SEC("kprobe") int probe(struct pt_regs *regs) { return by_type(regs); }
SEC("raw_tp") int trace(void *ctx) { return by_name(ctx) + by_tag(ctx); }

__noinline int skip_dynptr(struct bpf_dynptr *data) { return four; }

static __noinline int read_dynptr(struct bpf_dynptr *data) {
  char first;
  return skip_dynptr(data) + bpf_dynptr_read(&first, 1, data, 0, 0);
}

SEC("tc") int with_dynptr(void *ctx) {
  struct bpf_dynptr data;
  bpf_dynptr_from_mem(&four, sizeof(four), 0, &data);
  return read_dynptr(&data);
}
#endif

char LICENSE[] SEC("license") = "GPL";
