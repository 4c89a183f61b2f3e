; A constant that the linker or the loader may replace is read from memory.
;
; RUN: llc -mtriple=bpfel -mcpu=v1 < %s | FileCheck %s
; RUN: llc -mtriple=bpfeb -mcpu=v4 < %s | FileCheck %s

@replaceable = weak constant { i32, i32 } { i32 1, i32 77 }
@external = externally_initialized constant { i32, i32 } { i32 1, i32 77 }
@final = constant { i32, i32 } { i32 1, i32 77 }

; CHECK-LABEL: read_replaceable:
; CHECK: = replaceable ll
; CHECK: = *(u32 *)(r
define i32 @read_replaceable() {
  %value = load i32, ptr getelementptr (i8, ptr @replaceable, i64 4)
  ret i32 %value
}

; CHECK-LABEL: read_external:
; CHECK: = external ll
; CHECK: = *(u32 *)(r
define i32 @read_external() {
  %value = load i32, ptr getelementptr (i8, ptr @external, i64 4)
  ret i32 %value
}

; CHECK-LABEL: read_final:
; CHECK-NOT: ll
; CHECK: {{[rw]}}0 = 77
define i32 @read_final() {
  %value = load i32, ptr getelementptr (i8, ptr @final, i64 4)
  ret i32 %value
}
