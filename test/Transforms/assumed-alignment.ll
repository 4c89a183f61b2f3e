; A variable that a cast takes for more aligned than it is gets that alignment,
; or the verifier would refuse the access. Others get no padding.
;
; RUN: opt -mtriple=bpf -passes=bpf-raise-alignment -S %s | FileCheck %s

; CHECK: %direct = alloca [3 x i32], align 8
; CHECK: %passed = alloca [3 x i32], align 8
; CHECK: %plain = alloca [3 x i32], align 4
define void @casts() {
  %direct = alloca [3 x i32], align 4
  %passed = alloca [3 x i32], align 4
  %plain = alloca [3 x i32], align 4
  store i64 1, ptr %direct, align 8
  call void @fill(ptr %passed)
  store i32 1, ptr %plain, align 4
  ret void
}

define internal void @fill(ptr %words) {
  store i64 1, ptr %words, align 8
  ret void
}
