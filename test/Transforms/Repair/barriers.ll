; RUN: opt -passes=bpf-insert-barriers -S %s | FileCheck %s
; RUN: opt -passes=bpf-insert-barriers -bpf-disable-serialize-icmp \
; RUN:   -bpf-disable-avoid-speculation -S %s | not grep passthrough
; RUN: opt -passes='function(bpf-insert-barriers),bpf-remove-barriers' -S %s \
; RUN:   | not grep 'call.*llvm.bpf'

target triple = "bpf"

; CHECK-LABEL: @both_ends(
; CHECK: [[LOW:%.*]] = call i1 @llvm.bpf.passthrough{{.*}} %low)
; CHECK: or i1 [[LOW]], %high
define i1 @both_ends(i32 %x) {
  %low = icmp slt i32 %x, 1
  %high = icmp sgt i32 %x, 7
  %outside = or i1 %low, %high
  ret i1 %outside
}

; CHECK-LABEL: @two_blocks(
; CHECK: [[LOW:%.*]] = call i1 @llvm.bpf.passthrough{{.*}} %low)
; CHECK: br i1 [[LOW]]
; CHECK: br i1 %high
define i32 @two_blocks(i32 %x) {
  %low = icmp slt i32 %x, 1
  br i1 %low, label %out, label %next
next:
  %high = icmp sgt i32 %x, 7
  br i1 %high, label %out, label %in
in:
  ret i32 %x
out:
  ret i32 0
}

; CHECK-LABEL: @index(
; CHECK: in:
; CHECK: [[X:%.*]] = call i64 @llvm.bpf.passthrough{{.*}} %x)
; CHECK: getelementptr i8, ptr %p, i64 [[X]]
define ptr @index(ptr %p) {
  %x = load i64, ptr %p
  %small = icmp ult i64 %x, 7
  br i1 %small, label %in, label %out
in:
  %q = getelementptr i8, ptr %p, i64 %x
  ret ptr %q
out:
  ret ptr %p
}

; CHECK-LABEL: @truncated(
; CHECK: call i1 @llvm.bpf.compare.i32.i32(i32 36, i32 %low, i32 16)
define i1 @truncated(i64 %x) {
  %low = trunc i64 %x to i32
  %small = icmp ult i32 %low, 16
  ret i1 %small
}
