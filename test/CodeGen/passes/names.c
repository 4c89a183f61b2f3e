// Every IR pass of a compilation has a name, by which opt runs it too.
//
// RUN: sed -n 's/^[A-Z_]*("\(bpf-[^"]*\)".*/\1/p' \
// RUN:   %root/llvm/lib/Target/BPF/BPFPassRegistry.def > %t.names
// RUN: sed 's/^/-mllvm -print-after=/' %t.names > %t.options
// RUN: clang --target=bpf -O2 -S %s -o /dev/null -mllvm -print-after-all 2>&1 \
// RUN:   | grep 'IR Dump After bpf::' > %t.all
// RUN: clang --target=bpf -O2 -S %s -o /dev/null @%t.options 2>&1 \
// RUN:   | grep 'IR Dump After bpf::' | diff %t.all -
//
// RUN: clang --target=bpf -O2 -S -emit-llvm %s -o %t.ll
// RUN: xargs -I NAME opt -passes=NAME -disable-output %t.ll < %t.names

int twice(int x) { return 2 * x; }
