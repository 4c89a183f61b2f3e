; A folded load is extended as the load would have been.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v2 -mattr=+alu32 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}

@limits = constant { i8, i16, i32 } { i8 -2, i16 -2, i32 -2 }

; CHECK: test_byte returns [[#0xfffffffffffffffe]]
define i64 @test_byte() {
  %value = load i8, ptr @limits
  %wide = sext i8 %value to i64
  ret i64 %wide
}

; CHECK: test_half_to_word returns [[#0xfffffffe]]
define i64 @test_half_to_word() {
  %value = load i16, ptr getelementptr (i8, ptr @limits, i64 2)
  %word = sext i16 %value to i32
  %wide = zext i32 %word to i64
  ret i64 %wide
}

; CHECK: test_word returns [[#0xfffffffffffffffe]]
define i64 @test_word() {
  %value = load i32, ptr getelementptr (i8, ptr @limits, i64 4)
  %wide = sext i32 %value to i64
  ret i64 %wide
}

; CHECK: test_unsigned_word returns [[#0xfffffffe]]
define i64 @test_unsigned_word() {
  %value = load i32, ptr getelementptr (i8, ptr @limits, i64 4)
  %wide = zext i32 %value to i64
  ret i64 %wide
}
