// The tools that handle objects after the compiler accept ours.
// RUN: rm -rf %t && mkdir %t
// RUN: %bpf-cc %s > %t/a.o
// RUN: %bpf-cc -DLIBRARY %s > %t/library.o

// RUN: %stock-llvm-objdump -dSr %t/a.o | FileCheck %s --check-prefix=LISTING
// LISTING: ; return twice(
// LISTING: CO-RE <byte_off> [{{[0-9]+}}] struct xdp_md::rx_queue_index (0:0)

// RUN: llvm-strip -g %t/a.o -o %t/stripped.o
// RUN: btf-graph compare %t/a.o %t/stripped.o
// RUN: bpftool gen object %t/linked.o %t/stripped.o %t/library.o
// RUN: kernel-run %t/linked.o --returns 42

// RUN: bpftool gen skeleton %t/linked.o name example | FileCheck %s --check-prefix=SKELETON
// SKELETON: struct bpf_map *counts;
// SKELETON: struct bpf_program *prog;
// SKELETON: int base;

// Going through an assembly file changes nothing.
// RUN: %bpf-cc -S %s | llvm-mc -triple=bpf -filetype=obj | btf-graph dump > %t/assembled
// RUN: btf-graph dump %t/a.o | diff - %t/assembled

// RUN: %stock-clang --target=bpf -O2 -g -c %s -o %t/stock.o
// RUN: btf-graph compare %t/stock.o %t/a.o
// RUN: %bpf-cc -Dbase=renamed -DKEY=long %s | not btf-graph compare %t/stock.o - \
// RUN:   | FileCheck %s --check-prefix=DIFFERENT
// DIFFERENT: missing: var base
// DIFFERENT: extra: var renamed
// DIFFERENT: var counts: expected int int size=4 {{.*}}, found int long size=8

#ifndef KEY
#define KEY int
#endif

#ifdef LIBRARY
struct {
} empty;
int twice(int value) { return 2 * value; }
#else
extern int twice(int value);

struct xdp_md {
  unsigned rx_queue_index;
} __attribute__((preserve_access_index));

struct {
  int (*type)[2];
  int (*max_entries)[1];
  KEY *key;
  long *value;
} counts __attribute__((section(".maps")));
int base = 21;

__attribute__((section("xdp"))) int prog(struct xdp_md *ctx) {
  return twice(base + ctx->rx_queue_index);
}
#endif
