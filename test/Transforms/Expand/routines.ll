; Who supplies a memory routine.
;
; RUN: opt -mtriple=bpfel -passes=bpf-expand-strings,bpf-expand-memory -S %s | FileCheck %s

; CHECK-LABEL: define ptr @memset(
; CHECK-NOT:     call ptr @memset
; CHECK:         br i1
define ptr @memset(ptr %to, i32 %byte, i64 %length) {
  call void @llvm.memset(ptr %to, i8 0, i64 %length, i1 false)
  ret ptr %to
}

; CHECK-LABEL: define void @own_definition(
; CHECK-NEXT:    call ptr @memset(ptr %to, i32 7, i64 %length)
define void @own_definition(ptr %to, i64 %length) {
  call void @llvm.memset(ptr %to, i8 7, i64 %length, i1 false)
  ret void
}

declare i64 @strlen(ptr)

; CHECK-LABEL: define i64 @supplied_by_linker(
; CHECK-NEXT:    call i64 @strlen
define i64 @supplied_by_linker(ptr %text) {
  %length = call i64 @strlen(ptr %text) nobuiltin
  ret i64 %length
}
