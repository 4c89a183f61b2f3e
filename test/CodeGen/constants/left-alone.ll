; What cannot be folded stays a load, between loads that can be.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}

@target = global i64 500

; These lie next to each other, so a stray read has a value to find.
@before = constant [2 x i32] [i32 -1, i32 -1], align 4
@middle = constant [2 x i32] [i32 -1, i32 -1], align 4
@after = constant [2 x i32] [i32 -1, i32 -1], align 4
@linked = constant { i64, ptr, i64 } { i64 3, ptr @target, i64 20 }

; CHECK: test_address returns 523
define i64 @test_address() {
  %first = load i64, ptr @linked
  %pointer = load ptr, ptr getelementptr (i8, ptr @linked, i64 8)
  %last = load i64, ptr getelementptr (i8, ptr @linked, i64 16)
  %pointee = load i64, ptr %pointer
  %partial = add i64 %first, %last
  %sum = add i64 %partial, %pointee
  ret i64 %sum
}

; CHECK: test_past_the_end returns [[#0xffffffffffffffff]]
define i64 @test_past_the_end() {
  %value = load i64, ptr getelementptr (i8, ptr @middle, i64 4), align 4
  ret i64 %value
}

; CHECK: test_negative_offset returns [[#0xffffffffffffffff]]
define i64 @test_negative_offset() {
  %value = load i64, ptr getelementptr (i8, ptr @middle, i64 -4), align 4
  ret i64 %value
}
