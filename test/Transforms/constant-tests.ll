; LLVM keeps no list of the users of a constant, so no pass may ask for one.
; RUN: opt -mtriple=bpfel -passes=bpf-lower-switches,bpf-narrow-ranges -S %s \
; RUN:   | opt -O1 -S | FileCheck %s

; CHECK-LABEL: @range(
; CHECK: ret i1 true
define i1 @range() {
  %above = icmp sgt i8 50, 47
  %below = icmp slt i8 50, 58
  %inside = and i1 %above, %below
  ret i1 %inside
}

; CHECK-LABEL: @member(
; CHECK: ret i32 1
define i32 @member() {
  switch i8 9, label %no [ i8 0, label %yes
                           i8 9, label %yes
                           i8 13, label %yes
                           i8 32, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}

; CHECK-LABEL: @member_after_cast(
; CHECK: ret i32 0
define i32 @member_after_cast() {
  %byte = trunc i32 266 to i8
  switch i8 %byte, label %no [ i8 0, label %yes
                               i8 9, label %yes
                               i8 13, label %yes
                               i8 32, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}
