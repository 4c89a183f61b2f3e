// __llvm_bpf__ is the version, wherever our backend gets the code.

// RUN: llc --version | awk -F'[ .]+' '/llvm-bpf/ { print $5 * 10000 + $6 * 100 + $7 }' > %t.version
// RUN: bpf-clang -O2 -c %s -o - | kernel-run --kernel 6.12 | grep -oP 'returns \K\d+' | diff - %t.version

// DEFINE: %{macros} = -E -dM -x c /dev/null
// RUN: clang --target=bpfeb %{macros} | grep __llvm_bpf__
// RUN: clang -target bpf-pc-linux %{macros} | grep __llvm_bpf__
// RUN: echo --target=bpf > %t.flags
// RUN: clang @%t.flags %{macros} | grep __llvm_bpf__
// RUN: clang %{macros} | not grep __llvm_bpf__
// RUN: bpf-clang --target=x86_64 %{macros} | not grep __llvm_bpf__
// RUN: bpf-clang -U__llvm_bpf__ %{macros} | not grep __llvm_bpf__

// What we add to the command line draws no warning, whatever the input.
// RUN: bpf-clang -Weverything -Werror -S %s -o %t.s
// RUN: bpf-clang -Weverything -Werror -c %t.s -o %t.o
// RUN: bpf-clang -Weverything -Werror -emit-llvm -c %s -o %t.bc
// RUN: bpf-clang -Weverything -Werror -c %t.bc -o %t.o

int version(void);

__attribute__((section("socket"))) int version(void) { return __llvm_bpf__; }
