// Only the kernel's types say that the last argument is the result's size.
//
// RUN: %silent
// RUN: not %silent -DSIZE=39 2>&1 | FileCheck %s
// CHECK: outside the 39 bytes

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#ifndef SIZE
#define SIZE 4096
#endif

struct hid_bpf_ctx;
extern __u8 *hid_bpf_get_data(struct hid_bpf_ctx *, unsigned, __u64) __ksym;

SEC("struct_ops/hid_rdesc_fixup") int fix(struct hid_bpf_ctx **arguments) {
  __u8 *report = hid_bpf_get_data(arguments[0], 0, SIZE);
  if (report)
    report[39] = 0x30;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
