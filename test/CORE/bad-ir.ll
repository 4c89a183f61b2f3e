; Each mistake in the IR gets one error, and no object is written.
; RUN: rm -f %t.o
; RUN: not llc -mtriple=bpfel -filetype=obj %s -o %t.o 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=error:
; RUN: not ls %t.o

@"llvm.s:0:0$0:0" = external global i64 #0
@"llvm.s:99:0$0" = external global i64, !llvm.preserve.access.index !0 #0
@"llvm.s:0:0$0:x" = external global i64, !llvm.preserve.access.index !0 #0
@"llvm.s:1:4$0:0" = external global i64, !llvm.preserve.access.index !0 #0
@"llvm.s:2:1$0:0" = external global i64, !llvm.preserve.access.index !0 #0
@"llvm.s:3:1$0:0" = external global i64, !llvm.preserve.access.index !0 #0
@"llvm.s:4:32$0:0" = external global i64, !llvm.preserve.access.index !0 #0
@"llvm.s:5:32$0:0" = external global i64, !llvm.preserve.access.index !0 #0

; CHECK-DAG: error: {{.*}}'llvm.s:5:32$0:0' has no address
@pointer = global ptr @"llvm.s:5:32$0:0"

; CHECK-DAG: error: {{.*}}stripped{{.*}} has lost its type
define i64 @stripped() {
  %a = load i64, ptr @"llvm.s:0:0$0:0"
  %b = load i64, ptr @"llvm.s:0:0$0:0"
  %sum = add i64 %a, %b
  ret i64 %sum
}

; CHECK-DAG: error: {{.*}}bad_kind{{.*}} is malformed
define i64 @bad_kind() {
  %v = load i64, ptr @"llvm.s:99:0$0"
  ret i64 %v
}

; CHECK-DAG: error: {{.*}}bad_path{{.*}} is malformed
define i64 @bad_path() {
  %v = load i64, ptr @"llvm.s:0:0$0:x"
  ret i64 %v
}

; CHECK-DAG: error: {{.*}}stored_to{{.*}} has no address
define void @stored_to() {
  store i64 1, ptr @"llvm.s:1:4$0:0"
  ret void
}

; CHECK-DAG: error: {{.*}}displaced{{.*}} has no address
define i32 @displaced() {
  %v = load i32, ptr getelementptr (i8, ptr @"llvm.s:2:1$0:0", i64 4)
  ret i32 %v
}

; CHECK-DAG: error: {{.*}}narrow{{.*}} has no address
define i8 @narrow() {
  %v = load i8, ptr @"llvm.s:3:1$0:0"
  ret i8 %v
}

; CHECK-DAG: error: {{.*}}escapes{{.*}} has no address
define ptr @escapes(i1 %c) {
  %p = select i1 %c, ptr @"llvm.s:4:32$0:0", ptr null
  ret ptr %p
}

; CHECK-DAG: error: {{.*}}untyped_step{{.*}} has lost the debug information
define ptr @untyped_step(ptr %p) {
  %q = call ptr @llvm.preserve.struct.access.index(ptr elementtype({i32}) %p, i32 0, i32 0)
  ret ptr %q
}

; CHECK-DAG: error: {{.*}}no_such_member{{.*}} names member 7, which 's' does not have
define ptr @no_such_member(ptr %p) {
  %q = call ptr @llvm.preserve.union.access.index(ptr %p, i32 7), !llvm.preserve.access.index !0
  ret ptr %q
}

; CHECK-DAG: error: {{.*}}no_such_element{{.*}} do not fit its type
define ptr @no_such_element(ptr %p) {
  %q = call ptr @llvm.preserve.struct.access.index(ptr elementtype({i32}) %p, i32 3, i32 0), !llvm.preserve.access.index !0
  ret ptr %q
}

; CHECK-DAG: error: {{.*}}no_enumerator{{.*}} does not name an enum
define i64 @no_enumerator(ptr %name) {
  %v = call i64 @llvm.bpf.preserve.enum.value(i32 0, ptr %name, i64 1), !llvm.preserve.access.index !0
  ret i64 %v
}

; CHECK-DAG: error: {{.*}}untyped_bundle{{.*}} do not describe an access
define i32 @untyped_bundle(ptr %p) {
  %v = call i32 (ptr, i1, i8, i8, i8, i1, ...) @llvm.bpf.getelementptr.and.load.i32(ptr %p, i1 false, i8 0, i8 1, i8 2, i1 true, i64 4)
  ret i32 %v
}

declare i32 @llvm.bpf.getelementptr.and.load.i32(ptr, i1, i8, i8, i8, i1, ...)

attributes #0 = { "btf_ama" }

!0 = !DICompositeType(tag: DW_TAG_structure_type, name: "s", size: 32, elements: !{})
