// Near the stack's limit, a dynptr keeps its place while a slice is in use, and
// assembly with a label is not inlined twice.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 5.19 --returns 101

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char bytes[64] = {101};

SEC("xdp") int dynptr_in_record(void *ctx) {
  struct {
    struct bpf_dynptr pointer;
    long more[2];
  } record;
  char path[440];
  bpf_dynptr_from_mem(bytes, sizeof(bytes), 0, &record.pointer);
  int *slice = bpf_dynptr_data(&record.pointer, 0, 4);
  if (!slice)
    return 0;
  __builtin_memset(path, 0, sizeof(path));
  bpf_probe_read_kernel(path, sizeof(path), 0);
  return *slice + path[3];
}

static __noinline long clamp(long x) {
  char zeros[64];
  bpf_probe_read_kernel(zeros, sizeof(zeros), 0);
  asm volatile("if %0 < 100 goto small\n%0 = 100\nsmall:" : "+r"(x));
  return x + zeros[1];
}

SEC("xdp") int named_label(struct xdp_md *ctx) {
  char zeros[440];
  bpf_probe_read_kernel(zeros, sizeof(zeros), 0);
  long x = zeros[3];
  return clamp(x + ctx->ingress_ifindex) + clamp(x + 500);
}

char LICENSE[] SEC("license") = "GPL";
