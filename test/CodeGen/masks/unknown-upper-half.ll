; Nothing is known of the upper half of a 32-bit argument, of a call result or of
; a truncated value, wherever they are copied to.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - --args=0x700000005,1 | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v2 -mattr=+alu32 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}

@word = global i32 9

; CHECK: test_argument returns 5{{$}}
define i64 @test_argument(i32 %x) {
  %wide = zext i32 %x to i64
  ret i64 %wide
}

; CHECK: test_low_half returns 6{{$}}
define i64 @test_low_half(i64 %x, i64 %one) {
  %sum = add i64 %x, %one
  store volatile i64 %sum, ptr @slot
  %low = trunc i64 %sum to i32
  %wide = zext i32 %low to i64
  ret i64 %wide
}

@slot = global i64 0

define i32 @dirty_result() naked noinline {
  call void asm sideeffect "r0 = -1; exit", ""()
  unreachable
}

; CHECK: test_result returns [[#0xffffffff]]
define i64 @test_result() {
  %result = call i32 @dirty_result()
  %wide = zext i32 %result to i64
  ret i64 %wide
}

; The argument is copied to a register that survives the call, and then joins a
; load, which alone would need no extension.
; CHECK: test_argument_through_phi returns 5{{$}}
define i64 @test_argument_through_phi(i32 %x, i64 %which) {
entry:
  call i32 @dirty_result()
  %keep = icmp eq i64 %which, 1
  br i1 %keep, label %join, label %load
load:
  %loaded = load volatile i32, ptr @word
  br label %join
join:
  %value = phi i32 [ %x, %entry ], [ %loaded, %load ]
  %wide = zext i32 %value to i64
  ret i64 %wide
}

; CHECK: test_result_through_phi returns [[#0xffffffff]]
define i64 @test_result_through_phi(i32 %x, i64 %which) {
entry:
  %loaded = load volatile i32, ptr @word
  %replace = icmp eq i64 %which, 1
  br i1 %replace, label %call, label %join
call:
  %result = call i32 @dirty_result()
  br label %join
join:
  %value = phi i32 [ %loaded, %entry ], [ %result, %call ]
  %wide = zext i32 %value to i64
  ret i64 %wide
}
