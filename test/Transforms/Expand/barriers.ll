; The barriers that stand in for orders, which one CPU cannot tell by running.
;
; RUN: opt -mtriple=bpfel -mcpu=v3 -passes=bpf-expand-atomics -S %s | FileCheck %s --check-prefixes=CHECK,V3
; RUN: opt -mtriple=bpfel -mcpu=v4 -passes=bpf-expand-atomics -S %s | FileCheck %s --check-prefixes=CHECK,V4

; CHECK-LABEL: @acquire(
; V3:            load atomic i8, ptr %p monotonic
; V3:            atomicrmw volatile xchg {{.*}} seq_cst
; V4-NEXT:       load atomic i8, ptr %p acquire
define i8 @acquire(ptr %p) {
  %value = load atomic i8, ptr %p acquire, align 1
  ret i8 %value
}

; CHECK-LABEL: @release(
; V3:            atomicrmw volatile xchg {{.*}} seq_cst
; V3-NEXT:       store atomic i8 1, ptr %p monotonic
; V4-NEXT:       store atomic i8 1, ptr %p release
; CHECK-NEXT:    ret void
define void @release(ptr %p) {
  store atomic i8 1, ptr %p release, align 1
  ret void
}

; CHECK-LABEL: @sequential(
; CHECK:         atomicrmw volatile xchg
; CHECK-NEXT:    store atomic i16 1, ptr %p monotonic
; CHECK:         atomicrmw volatile xchg
; CHECK-NEXT:    atomicrmw xchg ptr %q, i64 2 seq_cst
define void @sequential(ptr %p, ptr %q) {
  store atomic i16 1, ptr %p seq_cst, align 2
  store atomic i64 2, ptr %q seq_cst, align 8
  ret void
}

; CHECK-LABEL: @fences(
; CHECK:         fence syncscope("singlethread") seq_cst
; CHECK:         atomicrmw volatile xchg {{.*}} seq_cst
; CHECK-NEXT:    ret void
define void @fences() {
  fence syncscope("singlethread") seq_cst
  fence acquire
  ret void
}
