// A copy takes the width that both ends allow.
// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s --check-prefixes=CHECK,STRICT
// RUN: clang --target=bpf -O2 -S -o - %s -mllvm -bpf-expand-memcpy-in-order | FileCheck %s --check-prefix=ORDER
// RUN: clang --target=bpf -O2 -S -o - %s -Xclang -target-feature -Xclang +allows-misaligned-mem-access \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LOOSE

#include <linux/bpf.h>

// CHECK-LABEL: words:
// STRICT-COUNT-3: = *(u32 *)
// ORDER-LABEL: words:
// ORDER:      = *(u32 *)(r2 + 0)
// ORDER-NEXT: *(u32 *)(r1 + 0) =
// ORDER-NEXT: = *(u32 *)(r2 + 4)
// ORDER-NEXT: *(u32 *)(r1 + 4) =
// ORDER-NEXT: = *(u32 *)(r2 + 8)
// ORDER-NEXT: *(u32 *)(r1 + 8) =
void words(long *to, int *from) { __builtin_memcpy(to, from, 12); }

struct __attribute__((packed)) odd {
  char tag;
  int value;
};

// CHECK-LABEL: packed:
// STRICT-COUNT-4: *(u8 *)
// LOOSE: *(u32 *)(r1 + 1)
int packed(struct odd *p) { return p->value; }

void fill(struct odd *);

// The verifier always checks alignment on the stack.
// CHECK-LABEL: on_stack:
// CHECK: call fill
// CHECK-NOT: *(u32 *)
// CHECK: exit
int on_stack(void) {
  struct odd local;
  fill(&local);
  return local.value;
}

// The verifier takes a packet to start two bytes past a boundary.
// CHECK-LABEL: ethernet_type:
// CHECK: *(u16 *)(r{{[0-9]}} + 12)
__attribute__((section("xdp"))) int ethernet_type(struct xdp_md *ctx) {
  struct __attribute__((packed)) {
    char addresses[12];
    unsigned short type;
  } *header = (void *)(long)ctx->data;
  return (long)(header + 1) > ctx->data_end ? 0 : header->type;
}
