; Initialised data that is writable is read from memory, and so is `const volatile`
; data, which loaders set.
;
; RUN: llc -mtriple=bpfel -mcpu=v1 < %s | FileCheck %s
; RUN: llc -mtriple=bpfeb -mcpu=v4 < %s | FileCheck %s

@writable = global { i32, i32 } { i32 1, i32 77 }
@setting = constant { i32, i32 } { i32 1, i32 77 }

; CHECK-LABEL: read_writable:
; CHECK: = writable ll
; CHECK: = *(u32 *)(r
define i32 @read_writable() {
  %value = load i32, ptr getelementptr (i8, ptr @writable, i64 4)
  ret i32 %value
}

; CHECK-LABEL: read_setting:
; CHECK: = setting ll
; CHECK: = *(u32 *)(r
define i32 @read_setting() {
  %value = load volatile i32, ptr getelementptr (i8, ptr @setting, i64 4)
  ret i32 %value
}
