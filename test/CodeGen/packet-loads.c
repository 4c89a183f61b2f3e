// RUN: clang --target=bpf -O2 -S -o - %s | FileCheck %s

unsigned long long load_half(void *,
                             unsigned long long) asm("llvm.bpf.load.half");
unsigned long long load_byte(void *,
                             unsigned long long) asm("llvm.bpf.load.byte");
long long pseudo(long long, long long) asm("llvm.bpf.pseudo");

// CHECK-LABEL: legacy:
// CHECK: r6 = r1
// CHECK: r0 = *(u16 *)skb[12]
// CHECK: r0 = *(u8 *)skb[r{{[0-9]}}]
long legacy(void *skb) { return load_byte(skb, load_half(skb, 12)); }

// CHECK-LABEL: map_by_descriptor:
// CHECK: ld_pseudo r0, 1, 7
long map_by_descriptor(void) { return pseudo(1, 7); }
