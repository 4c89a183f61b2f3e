; Kernels before 5.3 refuse loops, so a kilobyte is copied without one.
;
; RUN: llc -mtriple=bpfel < %s | FileCheck %s --implicit-check-not=goto --implicit-check-not=r10

; CHECK-LABEL: copy:
; CHECK:         *(u8 *)(r1 + 1023) =
define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 1024, i1 false)
  ret void
}
