; What rustc makes of a packet as a slice, with a panic. test/languages has the
; same from source.

; RUN: opt -O2 %s | llc -mcpu=v1 -filetype=obj -o %t.o
; RUN: kernel-run --returns 9 %t.o
; RUN: kernel-run --returns 0 --packet 00000000000000000000000000ff %t.o | FileCheck %s
; CHECK: stopped at program: a panic

; C's checks are never taken for a slice's.
; RUN: sed 's/rustc version/clang version/; s/@_ZN4core.*E(/@__bpf_abort(/' %s | llc -bpf-verify=off -filetype=obj \
; RUN:   | kernel-run --kernel 6.12 --rejected 'outside of the packet'

target triple = "bpfel"

declare void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE(i64, i64) noreturn

define internal i8 @at(ptr %bytes, i64 %length, i64 %index) noinline {
  %inside = icmp ult i64 %index, %length
  br i1 %inside, label %read, label %panic
read:
  %address = getelementptr inbounds i8, ptr %bytes, i64 %index
  %byte = load i8, ptr %address
  ret i8 %byte
panic:
  call void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE(i64 %index, i64 %length)
  unreachable
}

; packet[packet[13]] - 4
define i32 @program(ptr %context) section "xdp" {
  %data = load i32, ptr %context
  %end.field = getelementptr i8, ptr %context, i64 4
  %data.end = load i32, ptr %end.field
  %start = zext i32 %data to i64
  %end = zext i32 %data.end to i64
  %bytes = inttoptr i64 %start to ptr
  %length = sub i64 %end, %start
  %first = call i8 @at(ptr %bytes, i64 %length, i64 13)
  %index = zext i8 %first to i64
  %second = call i8 @at(ptr %bytes, i64 %length, i64 %index)
  %wide = zext i8 %second to i32
  %result = sub i32 %wide, 4
  ret i32 %result
}

!llvm.ident = !{!0}
!0 = !{!"rustc version 1.96.0"}
