// In an llvm-project build, our five libraries take the place of stock's. This
// links stock's opt that way, with no shared libLLVM.

// REQUIRES: debian-llvm
// RUN: llvm-config --link-static --cxxflags --ldflags --libs --system-libs all > %t.rsp
// RUN: %cxx %s -o %t -fuse-ld=lld -B%stock- -L%build/lib -lLLVMOptDriver @%t.rsp \
// RUN:   -u LLVMInitializeBPFDisassembler -Wl,--trace \
// RUN:   | grep -o '.*libLLVMBPF[A-Za-z]*\.a' | sort -u > %t.archives
// RUN: grep -cF %build/lib/ %t.archives | grep -x 5
// RUN: count 5 < %t.archives
// RUN: llvm-readelf -d %t | not grep libLLVM

// RUN: clang --target=bpf -O2 -g -emit-llvm -Xclang -disable-llvm-passes -c \
// RUN:   %root/clang/examples/firewall.bpf.c -o %t.bc
// RUN: %t -O2 -S -bpf-min-kernel=6.1 %t.bc -o %t.static.ll
// RUN: opt -O2 -S -bpf-min-kernel=6.1 %t.bc -o %t.shared.ll
// RUN: diff %t.static.ll %t.shared.ll
// RUN: FileCheck %s < %t.static.ll
// CHECK: @"llvm.xdp_md___local:0:4$0:1"

#include "llvm/ADT/ArrayRef.h"
#include <functional>

namespace llvm {
class PassBuilder;
}

extern "C" int
optMain(int ArgumentCount, char **Arguments,
        llvm::ArrayRef<std::function<void(llvm::PassBuilder &)>> Callbacks);

int main(int ArgumentCount, char **Arguments) {
  return optMain(ArgumentCount, Arguments, {});
}
