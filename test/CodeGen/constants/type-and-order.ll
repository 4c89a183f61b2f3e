; A folded 32-bit load serves 32-bit arithmetic, and the accesses around it keep
; their order.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - --args=3 | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v2 -mattr=+alu32 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 < %s | FileCheck %s --check-prefix=CODE

@pair = constant { i32, i32 } { i32 1, i32 -2 }
@slot = global i32 40
@alias = global ptr @slot

; CHECK: test returns [[#40 + 1]]{{$}}
; CODE-LABEL: test:
; CODE-NOT: pair
; CODE: exit
define i64 @test(i32 %three) {
  %pointer = load volatile ptr, ptr @alias
  %before = load i32, ptr %pointer
  store i32 7, ptr @slot
  %folded = load i32, ptr getelementptr (i8, ptr @pair, i64 4)
  %wrapped = add i32 %folded, %three
  store i32 %wrapped, ptr %pointer
  %after = load i32, ptr @slot
  %sum = add i32 %before, %after
  %wide = zext i32 %sum to i64
  ret i64 %wide
}
