// Other loaders than libbpf go by a prefix of the section's name, or are told
// the type. Such programs get the same remedies.
//
// DEFINE: %{name} = classifier/ingress
// RUN: %bpf-cc -mllvm -bpf-verify=error -DNAME='"%{name}"' %s > %t.o
// RUN: bpf-verify %t.o | FileCheck %s
// REDEFINE: %{name} = 2/7
// RUN: %bpf-cc -mllvm -bpf-verify=error -DNAME='"%{name}"' %s > %t.o
// RUN: bpf-verify %t.o | FileCheck %s
//
// Without its types, the object does not name the section a second time.
// RUN: llvm-objcopy --regex -R '\.BTF.*|\.rel\.BTF.*' --rename-section=2/7=tc %t.o
// RUN: kernel-run --returns 63 %t.o

// CHECK: last_byte: accepted

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC(NAME) int last_byte(struct __sk_buff *skb) {
  __u8 *data = (__u8 *)(long)skb->data, *end = (__u8 *)(long)skb->data_end;
  if (data + 2 > end || data + data[1] + 62 >= end)
    return 1;
  return end[-1];
}

char LICENSE[] SEC("license") = "GPL";
