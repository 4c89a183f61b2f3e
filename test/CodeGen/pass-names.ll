; Scripts name stock's passes, so ours answer to the same names.
; DEFINE: %{stop} = llc -mtriple=bpf %s -o - -stop-after
; RUN: %{stop}=bpf-check-and-opt-ir | FileCheck %s
; RUN: %{stop}=bpf-isel | FileCheck %s
; RUN: %{stop}=bpf-mi-zext-elim | FileCheck %s
; RUN: %{stop}=bpf-mi-pemit-checking | FileCheck %s
; RUN: %{stop}=bpf-mi-pemit-peephole | FileCheck %s
; RUN: %{stop}=bpf-mi-simplify-patchable \
; RUN:   | llc -x mir -start-after=bpf-mi-simplify-patchable | FileCheck %s --check-prefix=ASM
; RUN: not llc -mtriple=bpf -bpf-min-kernel=new %s -o - 2>&1 | FileCheck %s --check-prefix=BAD

; CHECK: name: next
; ASM: r0 += 1
; BAD: 'new' is not a version such as 6.1
define i64 @next(i64 %x) {
  %r = add i64 %x, 1
  ret i64 %r
}

; RUN: opt -mtriple=bpf --bpf-check-and-opt-ir -S %s | FileCheck %s --check-prefix=OPT
; OPT-LABEL: @hidden(
; OPT-NEXT: ret i64 %x
define i64 @hidden(i64 %x) {
  %same = call i64 @llvm.bpf.passthrough.i64.i64(i32 0, i64 %x)
  ret i64 %same
}
