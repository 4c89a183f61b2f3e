; A folded load gives the bytes that the object file has, in either byte order.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - | FileCheck %s --check-prefix
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run} LITTLE
; RUN: llc -mtriple=bpfel -mcpu=v4 %{run} LITTLE
; RUN: llc -mtriple=bpfeb -mcpu=v1 %{run} BIG
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run} BIG
; RUN: llc -mtriple=bpfel < %s | FileCheck %s --check-prefix=CODE
;
; CODE-NOT: record ll
; CODE: record:

; The members are at offsets 0, 2, 4, 12, 16 and 18.
@record = constant { i8, i16, [2 x [2 x i16]], [4 x i8], i16, i16 } {
  i8 u0x11, i16 u0x2233,
  [2 x [2 x i16]] [[2 x i16] [i16 u0x4455, i16 u0x6677],
                   [2 x i16] [i16 u0x0899, i16 u0x0abb]],
  [4 x i8] zeroinitializer, i16 undef, i16 u0x0cdd }

; LITTLE: test_nested_array returns [[#0x0899]]{{$}}
; BIG: test_nested_array returns [[#0x0899]]{{$}}
define i64 @test_nested_array() {
  %value = load i16, ptr getelementptr (i8, ptr @record, i64 8), align 1
  %wide = zext i16 %value to i64
  ret i64 %wide
}

; LITTLE: test_half_of_a_member returns [[#0x33]]{{$}}
; BIG: test_half_of_a_member returns [[#0x22]]{{$}}
define i64 @test_half_of_a_member() {
  %value = load i8, ptr getelementptr (i8, ptr @record, i64 2), align 1
  %wide = zext i8 %value to i64
  ret i64 %wide
}

; LITTLE: test_padding returns [[#0x22330011]]{{$}}
; BIG: test_padding returns [[#0x11002233]]{{$}}
define i64 @test_padding() {
  %value = load i32, ptr getelementptr (i8, ptr @record, i64 0), align 1
  %wide = zext i32 %value to i64
  ret i64 %wide
}

; LITTLE: test_several_members returns [[#0x0899667744552233]]{{$}}
; BIG: test_several_members returns [[#0x2233445566770899]]{{$}}
define i64 @test_several_members() {
  %value = load i64, ptr getelementptr (i8, ptr @record, i64 2), align 1
  ret i64 %value
}

; LITTLE: test_zero_part returns [[#0x0abb]]{{$}}
; BIG: test_zero_part returns [[#0x0abb0000]]{{$}}
define i64 @test_zero_part() {
  %value = load i32, ptr getelementptr (i8, ptr @record, i64 10), align 1
  %wide = zext i32 %value to i64
  ret i64 %wide
}

; LITTLE: test_undefined_part returns [[#0x0cdd0000]]{{$}}
; BIG: test_undefined_part returns [[#0x0cdd]]{{$}}
define i64 @test_undefined_part() {
  %value = load i32, ptr getelementptr (i8, ptr @record, i64 16), align 1
  %wide = zext i32 %value to i64
  ret i64 %wide
}
