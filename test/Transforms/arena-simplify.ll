; RUN: opt -passes=bpf-aspace-simplify -S %s | FileCheck %s

target triple = "bpfel"

; CHECK-LABEL: @round_trip(
; CHECK-NEXT: [[ROW:%.*]] = getelementptr inbounds i64, ptr addrspace(1) %p, i64 %i
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr addrspace(1) [[ROW]], i64 4
; CHECK-NEXT: ret ptr addrspace(1) [[FIELD]]
define ptr addrspace(1) @round_trip(ptr addrspace(1) %p, i64 %i) {
  %out = addrspacecast ptr addrspace(1) %p to ptr
  %row = getelementptr inbounds i64, ptr %out, i64 %i
  %field = getelementptr i8, ptr %row, i64 4
  %back = addrspacecast ptr %field to ptr addrspace(1)
  ret ptr addrspace(1) %back
}

; CHECK-LABEL: @other_space(
; CHECK-NEXT: addrspacecast
; CHECK-NEXT: getelementptr
; CHECK-NEXT: addrspacecast
define ptr addrspace(2) @other_space(ptr addrspace(1) %p) {
  %out = addrspacecast ptr addrspace(1) %p to ptr
  %field = getelementptr i8, ptr %out, i64 4
  %on = addrspacecast ptr %field to ptr addrspace(2)
  ret ptr addrspace(2) %on
}
