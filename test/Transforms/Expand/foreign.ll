; IR for other machines gets one error for each function, and no crash.
;
; RUN: not llc -mtriple=bpfel -filetype=obj %s -o %t.o 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=error:
; RUN: not ls %t.o

@plain = global i32 0
; CHECK: error: in 'signed': BPF has nothing like 'ptrauth'
@signed = global ptr ptrauth (ptr @plain, i32 0)

$largest = comdat largest
; CHECK: error: ELF has no such kind of comdat as that of 'largest'
@largest = global i32 0, comdat

; CHECK: error: {{.*}} checked {{.*}} BPF has nothing like 'kcfi'
define void @checked(ptr %callee) {
  call void %callee() [ "kcfi"(i32 99) ]
  ret void
}

define void @checked_direct() {
  call void @checked(ptr null) [ "kcfi"(i32 99) ]
  ret void
}

; CHECK: error: {{.*}} BPF has nothing like 'deopt'
define void @deoptimizes() {
  call void @checked_direct() [ "deopt"(i32 1) ]
  ret void
}

; CHECK: error: {{.*}} BPF has nothing like 'patchable-function-prefix'
define i32 @padded() "patchable-function-prefix"="1" {
  ret i32 0
}

; CHECK: error: {{.*}} BPF has nothing like 'safestack'
define void @two_stacks() safestack {
  ret void
}

; CHECK: error: {{.*}} scalable_argument {{.*}} BPF has no scalable vectors
define void @scalable_argument(ptr %to, <vscale x 2 x i32> %v) {
  store <vscale x 2 x i32> %v, ptr %to
  ret void
}

; CHECK: error: {{.*}} scalable_constant {{.*}} BPF has no scalable vectors
define void @scalable_constant(ptr %to) {
  store { <vscale x 2 x i32> } zeroinitializer, ptr %to
  ret void
}

; CHECK: error: {{.*}} scalable_step {{.*}} BPF has no scalable vectors
define ptr @scalable_step(ptr %p) {
  %next = getelementptr <vscale x 2 x i32>, ptr %p, i64 1
  ret ptr %next
}

; CHECK: error: {{.*}} this type belongs to another target
define void @image(target("spirv.Image") %v, ptr %to) {
  store target("spirv.Image") %v, ptr %to
  ret void
}

; CHECK: error: {{.*}} BPF has nothing like 'llvm.instrprof.increment'
define void @profiled(ptr %name) {
  call void @llvm.instrprof.increment(ptr %name, i64 0, i32 1, i32 0)
  ret void
}
