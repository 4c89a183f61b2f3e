// A bit-field is read by its own bytes where the loader's window would start in
// another member of a kernel object, or leave a nested record.
//
// RUN: %bpf-cc -DKERNEL %s | kernel-run --from 6.1
// RUN: %bpf-cc %s > %t.o
// RUN: kernel-run --target-btf %t.o --returns 4 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#ifdef KERNEL
struct pci_dev {
  unsigned char pm_cap;
  unsigned pme_support : 5, pme_poll : 1;
} __attribute__((preserve_access_index));
long polls;

SEC("fentry/pci_set_power_state") int after_member(struct pci_dev **devices) {
  polls = devices[0]->pme_poll;
  return 0;
}
#else
struct inner {
  unsigned wide : 24, last : 8;
} __attribute__((packed, preserve_access_index));
struct outer {
  unsigned char first;
  struct inner inner;
} __attribute__((packed, preserve_access_index));

SEC("xdp") int nested(struct xdp_md *ctx) {
  struct outer *header = (void *)(long)ctx->data;
  return (void *)(header + 1) > (void *)(long)ctx->data_end
             ? 0
             : header->inner.last;
}
#endif

char LICENSE[] SEC("license") = "GPL";
