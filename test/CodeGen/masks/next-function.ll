; Two functions of one shape number their virtual registers alike. That a register
; of the first has a clear upper half says nothing of the second.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - --args=0x700000005 | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v2 -mattr=+alu32 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}

@word = global i32 9

; CHECK: test_clean returns 9{{$}}
define i64 @test_clean(i64 %x) {
entry:
  %value = load volatile i32, ptr @word
  %none = icmp eq i64 %x, 0
  br i1 %none, label %zero, label %widen
widen:
  %wide = zext i32 %value to i64
  ret i64 %wide
zero:
  ret i64 0
}

; CHECK: test_dirty returns 5{{$}}
define i64 @test_dirty(i64 %x) {
entry:
  %value = trunc i64 %x to i32
  %none = icmp eq i64 %x, 0
  br i1 %none, label %zero, label %widen
widen:
  %wide = zext i32 %value to i64
  ret i64 %wide
zero:
  ret i64 0
}
