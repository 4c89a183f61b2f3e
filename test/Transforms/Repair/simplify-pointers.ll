; RUN: opt -passes=bpf-simplify-pointers -S %s | FileCheck %s
; RUN: opt -O2 -print-pipeline-passes -disable-output %s \
; RUN:   -disable-pipeline-verification | grep bpf-simplify-pointers

target triple = "bpf"

@"llvm.s:0:8$0:1" = external global i64 #0

; CHECK-LABEL: @bytes(
; CHECK-NEXT: [[P:%.*]] = getelementptr inbounds i8, ptr %p, i64 23
; CHECK-NEXT: ret ptr [[P]]
define ptr @bytes(ptr %p) {
  %a = getelementptr inbounds i32, ptr %p, i64 3
  %same = bitcast ptr %a to ptr
  %b = getelementptr inbounds i16, ptr %same, i64 5
  %number = ptrtoint ptr %b to i64
  %back = inttoptr i64 %number to ptr
  %c = getelementptr inbounds i8, ptr %back, i64 1
  ret ptr %c
}

; CHECK-LABEL: @variable(
; CHECK-NEXT: [[SCALED:%.*]] = mul {{.*}}i64 %i, 4
; CHECK-NEXT: [[SUM:%.*]] = add i64 [[SCALED]], 6
; CHECK-NEXT: getelementptr i8, ptr %p, i64 [[SUM]]
define ptr @variable(ptr %p, i64 %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr i16, ptr %a, i64 3
  ret ptr %b
}

; CHECK-LABEL: @spaces(
; CHECK-NEXT: [[P:%.*]] = getelementptr i8, ptr addrspace(1) %p, i64 12
; CHECK-NEXT: ret ptr addrspace(1) [[P]]
define ptr addrspace(1) @spaces(ptr addrspace(1) %p) {
  %a = getelementptr i32, ptr addrspace(1) %p, i64 1
  %out = addrspacecast ptr addrspace(1) %a to ptr
  %b = getelementptr i64, ptr %out, i64 1
  %in = addrspacecast ptr %b to ptr addrspace(1)
  ret ptr addrspace(1) %in
}

; CHECK-LABEL: @lossy(
; CHECK: ret ptr %back
define ptr @lossy(ptr %p) {
  %low = ptrtoint ptr %p to i32
  %back = inttoptr i32 %low to ptr
  ret ptr %back
}

; CHECK-LABEL: @relocated(
; CHECK: %field = getelementptr i8, ptr %base, i64 %offset
; CHECK: getelementptr i8, ptr %field, i64 4
define ptr @relocated(ptr %p) {
  %offset = load i64, ptr @"llvm.s:0:8$0:1"
  %base = getelementptr i8, ptr %p, i64 16
  %field = getelementptr i8, ptr %base, i64 %offset
  %part = getelementptr i8, ptr %field, i64 4
  ret ptr %part
}

; CHECK-LABEL: @checked(
; CHECK: %past = getelementptr i8, ptr %header, i64 4
; CHECK: %field = getelementptr i8, ptr %header, i64 2
define ptr @checked(ptr %data, ptr %end, i64 %length) {
  %header = getelementptr i8, ptr %data, i64 %length
  %past = getelementptr i8, ptr %header, i64 4
  %short = icmp ugt ptr %past, %end
  %field = getelementptr i8, ptr %header, i64 2
  %result = select i1 %short, ptr null, ptr %field
  ret ptr %result
}

attributes #0 = { "btf_ama" }
