; The kernel turns the 32-bit load of ctx->data into a load of a whole pointer,
; so no extension may follow it, in its own block or in another. bpf-run does the
; same, and faults on a pointer that has lost its upper half.
;
; RUN: echo ABCD > %t.packet
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run --packet=%t.packet - | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v2 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}

; CHECK: other_block returns 65
define i32 @other_block(ptr %ctx) section "xdp" {
entry:
  %data = load volatile i32, ptr %ctx
  %index.field = getelementptr i8, ptr %ctx, i64 12
  %index = load volatile i32, ptr %index.field
  %known = icmp eq i32 %index, 1
  br i1 %known, label %use, label %drop
use:
  %address = zext i32 %data to i64
  %pointer = inttoptr i64 %address to ptr
  %byte = load i8, ptr %pointer
  %result = zext i8 %byte to i32
  ret i32 %result
drop:
  ret i32 0
}

; CHECK: joined returns 65
define i32 @joined(ptr %ctx) section "xdp" {
entry:
  %index.field = getelementptr i8, ptr %ctx, i64 12
  %index = load i32, ptr %index.field
  %known = icmp eq i32 %index, 1
  br i1 %known, label %from.data, label %from.meta
from.data:
  %data = load volatile i32, ptr %ctx
  br label %use
from.meta:
  %meta.field = getelementptr i8, ptr %ctx, i64 8
  %meta = load volatile i32, ptr %meta.field
  br label %use
use:
  %start = phi i32 [ %data, %from.data ], [ %meta, %from.meta ]
  %address = zext i32 %start to i64
  %pointer = inttoptr i64 %address to ptr
  %byte = load i8, ptr %pointer
  %result = zext i8 %byte to i32
  ret i32 %result
}
