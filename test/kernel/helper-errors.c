// The kernel extends the `int` that most helpers return. So without 32-bit
// jumps, a test for an error needs no shifts. It did not always extend that of
// an operation on a map.
//
// RUN: %bpf-cc -mcpu=v2 %s | llvm-objdump -d - | FileCheck %s
// RUN: %bpf-cc -mcpu=v2 %s | kernel-run --returns 14

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char licence[] SEC("license") = "GPL";
volatile short last_error;

// CHECK-LABEL: <failed_delete>:
// CHECK: <<= 0x20
// CHECK-LABEL: <beyond_packet>:
// CHECK-NOT: {{<<= 0x20|&=}}
SEC("tc") int beyond_packet(struct __sk_buff *skb) {
  char byte;
  int error = bpf_skb_load_bytes(skb, 0, &byte, 1);
  if (error < 0)
    return 1;
  // Some headers declare the helper itself so.
  int (*load_bytes)(void *, int, void *, int) = (void *)BPF_FUNC_skb_load_bytes;
  if (load_bytes(skb, 1, &byte, 1) < 0)
    return 2;
  error = bpf_skb_load_bytes(skb, 5000, &byte, 1);
  if (error < 0)
    last_error = -error;
  return last_error;
}

void failed_delete(void *map, void *key) {
  int error = bpf_map_delete_elem(map, key);
  if (error < 0)
    last_error = 1;
}
