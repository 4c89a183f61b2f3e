// The compiler knows no kernel, but must find the faults of code that only some
// kernels reach, or that follows a kfunc.
//
// RUN: %bpf-cc %s > %t.o
// RUN: kernel-run --from 6.12 --libbpf current --returns 63 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

static __always_inline int last_byte(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 2 > end || data + data[1] + 62 >= end)
    return 1;
  return end[-1];
}

struct task_struct___old {
  long state;
} __attribute__((preserve_access_index));

SEC("xdp") int without_field(struct xdp_md *ctx) {
  return bpf_core_field_exists(struct task_struct___old, state)
             ? 0
             : last_byte(ctx);
}

extern int LINUX_KERNEL_VERSION __kconfig;

SEC("xdp") int after_version(struct xdp_md *ctx) {
  return LINUX_KERNEL_VERSION > KERNEL_VERSION(5, 15, 0) ? last_byte(ctx) : 0;
}

extern int bpf_dynptr_from_xdp(struct xdp_md *, __u64,
                               struct bpf_dynptr *) __ksym;
extern void *bpf_dynptr_slice(const struct bpf_dynptr *, __u32, void *,
                              __u32) __ksym;

SEC("xdp") int after_slice(struct xdp_md *ctx) {
  struct bpf_dynptr packet;
  char spare[4] = {};
  bpf_dynptr_from_xdp(ctx, 0, &packet);
  return bpf_dynptr_slice(&packet, 0, spare, sizeof(spare)) ? last_byte(ctx)
                                                            : 0;
}

char LICENSE[] SEC("license") = "GPL";
