; A range of characters is tested without signs, and by jumps.
;
; RUN: opt -mtriple=bpf -passes=bpf-narrow-ranges,bpf-split-conditions -S %s | FileCheck %s

; CHECK-LABEL: @inside(
; CHECK-DAG: icmp uge i8 %c, 48
; CHECK-DAG: icmp ule i8 %c, 57
; CHECK-NOT: freeze
; CHECK-COUNT-2: br i1
define i32 @inside(i8 %c) {
  %low = icmp sgt i8 %c, 47
  %high = icmp slt i8 %c, 58
  %both = select i1 %low, i1 %high, i1 false
  %frozen = freeze i1 %both
  %result = select i1 %frozen, i32 3, i32 9
  ret i32 %result
}

; CHECK-LABEL: @outside(
; CHECK-DAG: icmp ult i8 %c, 32
; CHECK-DAG: icmp ugt i8 %c, 126
define i1 @outside(i8 %c) {
  %low = icmp slt i8 %c, 32
  %high = icmp sgt i8 %c, 126
  %either = or i1 %low, %high
  ret i1 %either
}

; CHECK-LABEL: @with_negative(
; CHECK: icmp sgt i8 %c, -2
; CHECK: icmp slt i8 %c, 58
define i1 @with_negative(i8 %c) {
  %low = icmp sgt i8 %c, -2
  %high = icmp slt i8 %c, 58
  %both = and i1 %low, %high
  ret i1 %both
}

; CHECK-LABEL: @difference(
; CHECK: [[WIDE:%.*]] = zext i8 %c to i32
; CHECK: [[DIGIT:%.*]] = add i32 [[WIDE]], -48
; CHECK: icmp ult i32 [[DIGIT]], 10
define i1 @difference(i8 %c) {
  %digit = add i8 %c, -48
  %is = icmp ult i8 %digit, 10
  ret i1 %is
}

; From 250 round to 3.
; CHECK-LABEL: @wrapping(
; CHECK: [[REST:%.*]] = add i32 {{%.*}}, -4
; CHECK: icmp uge i32 [[REST]], 246
define i1 @wrapping(i8 %c) {
  %turned = add i8 %c, 6
  %is = icmp ult i8 %turned, 10
  ret i1 %is
}
