; RUN: opt -passes=bpf-split-min-max -S %s | FileCheck %s

target triple = "bpf"

; CHECK-LABEL: @same_order(
; CHECK: [[A:%.*]] = icmp ult i32 %next, %a
; CHECK: [[B:%.*]] = icmp ult i32 %next, %b
; CHECK: select i1 [[A]], i1 [[B]], i1 false
define void @same_order(i32 %a, i32 %b) {
entry:
  %limit = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %out
out:
  ret void
}

; The signed minimum of -1 and 5 is the larger as an unsigned number.
; CHECK-LABEL: @other_order(
; CHECK: icmp ult i32 %next, %limit
define void @other_order(i32 %a, i32 %b) {
entry:
  %limit = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %out
out:
  ret void
}
