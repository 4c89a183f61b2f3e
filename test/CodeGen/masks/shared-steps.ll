; A step of an extension that is not needed for the extension may still be needed
; by another user.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - --args=0x700000005 | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v2 -mattr=+alu32 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}

@word = global i32 9
@slot = global i64 0

; CHECK: test_shift_shared returns [[#0x900000009]]
define i64 @test_shift_shared(i64 %x) {
entry:
  %loaded = load volatile i32, ptr @word
  %wide = zext i32 %loaded to i64
  %none = icmp eq i64 %x, 0
  br i1 %none, label %zero, label %use
use:
  %high = shl i64 %wide, 32
  store volatile i64 %high, ptr @slot
  %low = lshr i64 %high, 32
  %stored = load volatile i64, ptr @slot
  %sum = add i64 %stored, %low
  ret i64 %sum
zero:
  ret i64 0
}

; CHECK: test_move_shared returns [[#0x500000005 + 5]]
define i64 @test_move_shared(i32 %x) {
  %wide = zext i32 %x to i64
  store volatile i64 %wide, ptr @slot
  %high = shl i64 %wide, 32
  %both = or i64 %high, %wide
  %stored = load volatile i64, ptr @slot
  %sum = add i64 %both, %stored
  ret i64 %sum
}
