// The offsets in a program's own excerpt of a context are not the kernel's.
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o 2>&1 | count 0
// RUN: kernel-run --kernel 6.12 %t.o
// RUN: clang --target=bpf -O2 -g -DSHORT=1 -c %s -o %t.o 2>&1 | FileCheck %s
struct xdp_md___mine {
  unsigned data_end, data;
} __attribute__((preserve_access_index));
struct bpf_sock_ops {
  unsigned unused[20], reply;
} __attribute__((preserve_access_index));

#ifndef SHORT
#define SHORT 0
#endif

__attribute__((section("xdp"))) int second(struct xdp_md___mine *ctx) {
  char *data = (char *)(long)ctx->data, *end = (char *)(long)ctx->data_end;
  // CHECK: [[#@LINE+1]]:{{[0-9]+}}: warning: 'data' may point past the end
  return data + 2 - SHORT > end ? 0 : data[1];
}

__attribute__((section("sockops"))) int answer(struct bpf_sock_ops *ops) {
  ops->reply = 1;
  return 1;
}
